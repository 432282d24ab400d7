package simd

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestScreen(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		var s Screen // reused, so that what one trial leaves cannot be relied on
		for trial, planes := range []int{1, 31, 64, 255, 256, 257, 300, 512, 1100, 256, 700} {
			src, _ := randomPlanes(rng, planes, 1+rng.IntN(5))
			if trial >= 9 { // every carry is taken
				for plane := range planes {
					one := src.Slice(plane, plane+1)
					one.Fill(1)
				}
			}
			checkScreen(t, rng, &s, src)
		}
	})
}

func checkScreen(t *testing.T, rng *rand.Rand, s *Screen, src Planes) {
	t.Helper()
	const probes, startDepth = 6, 5
	planes, codes := src.Len(), src.Columns()*ColumnCodes
	start, _ := randomPlanes(rng, startDepth, src.Columns())
	depth := bits.Len(uint(1<<startDepth + 2*planes))

	lists, want := make([][]uint32, probes), make([][]uint64, probes)
	for probe := range lists {
		for plane := range planes {
			if rng.IntN(probes-1) < probe { // the first lists none, and the last all
				lists[probe] = append(lists[probe], uint32(plane))
			}
		}
		for i := range codes {
			total := start.Number(0, startDepth, i)
			for _, plane := range lists[probe] {
				total += 2 * src.Number(int(plane), int(plane)+1, i)
			}
			want[probe] = append(want[probe], total)
		}
		lists[probe] = append(lists[probe], uint32(planes), math.MaxUint32)
	}
	s.Reset(planes, depth, lists)

	// Each bound selects the one extreme total, or lies just beyond it.
	bounds := make([]Bound, probes)
	for probe := range bounds {
		beyond := uint64(rng.IntN(4) / 3)
		bounds[probe] = Bound{Limit: slices.Max(want[probe]) - 1 + beyond}
		if least := slices.Min(want[probe]); least > 0 && rng.IntN(2) == 0 {
			bounds[probe] = Bound{Limit: least - beyond, Negate: true}
		}
		s.SetBound(probe, bounds[probe])
	}
	reported := map[[2]int]bool{}
	s.Run(src, start, func(probe, column int, totals Planes) {
		reported[[2]int{probe, column}] = true
		for i := range totals.Columns() * ColumnCodes {
			if got, want := totals.Number(0, totals.Len(), i), want[probe][column*ColumnCodes+i]; got != want {
				t.Fatalf("%d planes, probe %d, column %d: code %d totals %d, want %d",
					planes, probe, column, i, got, want)
			}
		}
	})
	for probe, b := range bounds {
		for column := 0; column < src.Columns(); column += ScreenColumns {
			totals := want[probe][column*ColumnCodes : min(codes, (column+ScreenColumns)*ColumnCodes)]
			selected := slices.ContainsFunc(totals, func(total uint64) bool { return (total > b.Limit) != b.Negate })
			odd := column+ScreenColumns > src.Columns()
			if got := reported[[2]int{probe, column}]; got != selected && (selected || !odd) {
				t.Fatalf("%d planes, probe %d, column %d: reported is %v", planes, probe, column, got)
			}
		}
	}
}
