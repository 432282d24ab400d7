package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomPlanes returns planes that lie between two more, which guard them.
func randomPlanes(rng *rand.Rand, count, columns int) (inner, guarded Planes) {
	guarded = NewPlanes(count+2, columns)
	for i := range guarded.words {
		guarded.words[i] = rng.Uint64()
	}
	return guarded.Slice(1, count+1), guarded
}

func TestAddPlanes(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for trial := range 60 {
			depth, columns, subtract := MinSumDepth+rng.IntN(6), 1+rng.IntN(3), trial%2 == 0
			src, _ := randomPlanes(rng, 1+rng.IntN(40), columns)
			if trial%5 == 0 {
				src.Fill(math.MaxUint64) // every carry is taken
			}
			list := make([]uint32, PlaneGroup*rng.IntN(40))
			for i := range list {
				list[i] = rng.Uint32N(uint32(src.Len()) + 1)
			}
			sum, got := randomPlanes(rng, depth, columns)
			before := got
			before.words = slices.Clone(got.words)
			AddPlanes(sum, src, list, subtract, []*Planes{nil, nil, &src}[trial%3])

			for i := range columns * ColumnCodes {
				var count uint64
				for _, plane := range list {
					plane := min(int(plane), src.Len()-1)
					count += *src.Word(plane, i/64) >> (i % 64) & 1
				}
				if subtract {
					count = -count
				}
				field := uint64(1<<depth-1) << 1
				whole := before.Number(0, depth+2, i)
				if want := whole&^field | (whole+count<<1)&field; got.Number(0, depth+2, i) != want {
					t.Fatalf("trial %d, code %d: got %b with its guards, want %b", trial, i, got.Number(0, depth+2, i), want)
				}
			}
		}
	})
}

func TestExceeding(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		for trial := range 300 {
			depth, columns, negate := 1+trial%maxNumberDepth, 1+rng.IntN(3), rng.IntN(2) == 0
			numbers, _ := randomPlanes(rng, depth, columns)
			among, _ := randomPlanes(rng, 1, columns)
			dst, got := randomPlanes(rng, 1, columns)
			limit := []uint64{0, 1<<depth - 1, numbers.Number(0, depth, 5)}[rng.IntN(3)]
			want, wantAny := slices.Clone(got.words), false
			for i := range columns * ColumnCodes {
				word := &want[dst.width+i/64]
				if *word &^= 1 << (i % 64); among.Number(0, 1, i) == 1 && (numbers.Number(0, depth, i) > limit) != negate {
					*word, wantAny = *word|1<<(i%64), true
				}
			}
			if gotAny := Exceeding(dst.words, among.words, numbers, limit, negate); gotAny != wantAny || !slices.Equal(got.words, want) {
				t.Fatalf("trial %d: got %v and %x, want %v and %x", trial, gotAny, got.words, wantAny, want)
			}
		}
	})
}

func TestPlanesHoldNumbers(t *testing.T) {
	shallow, deep := NewPlanes(3, 2), NewPlanes(5, 2)
	shallow.Fill(0b101)
	deep.Fill(0b11010)
	deep.Set(shallow)
	for _, i := range []int{0, 63, 64, 2*ColumnCodes - 1} {
		if got := deep.Number(0, 5, i); got != 0b101 {
			t.Errorf("code %d has %b", i, got)
		}
	}
}
