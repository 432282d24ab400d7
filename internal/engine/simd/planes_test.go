package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomPlanes returns planes that lie within a margin of others, which guard them.
func randomPlanes(rng *rand.Rand, count, columns int) (inner, guarded Planes) {
	guarded = NewPlanes(count+2, columns+2)
	for i := range guarded.words {
		guarded.words[i] = rng.Uint64()
	}
	return guarded.Slice(1, count+1).Crop(1, columns+1), guarded
}

// cloned returns the whole of a copy of some guarded planes, and what they guard in it.
func cloned(guarded Planes) (inner, whole Planes) {
	whole = guarded
	whole.words = slices.Clone(guarded.words)
	return whole.Slice(1, whole.Len()-1).Crop(1, whole.Columns()-1), whole
}

func setNumber(p Planes, i int, number uint64) {
	for level := range p.Len() {
		word := p.Word(level, i/64)
		*word = *word&^(1<<(i%64)) | number>>level&1<<(i%64)
	}
}

func TestAddPlanes(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for trial := range 60 {
			depth, columns, subtract := MinSumDepth+rng.IntN(10), []int{1, 2, 5, 14}[rng.IntN(4)], trial%2 == 0
			src, _ := randomPlanes(rng, 1+rng.IntN(40), columns)
			if trial%5 == 0 {
				src.Fill(math.MaxUint64) // every carry is taken
			}
			list := make([]uint32, PlaneGroup*rng.IntN(40))
			for i := range list {
				list[i] = rng.Uint32N(uint32(src.Len()) + 1)
			}
			sum, got := randomPlanes(rng, depth, columns)
			wantSum, want := cloned(got)
			for i := range columns * ColumnCodes {
				var count uint64
				for _, plane := range list {
					plane := min(int(plane), src.Len()-1)
					count += src.Number(plane, plane+1, i)
				}
				if subtract {
					count = -count
				}
				setNumber(wantSum, i, sum.Number(0, depth, i)+count)
			}
			AddPlanes(sum, src, list, subtract)
			if !slices.Equal(got.words, want.words) {
				t.Fatalf("trial %d: the sums or their guards are wrong", trial)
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
			wantDst, want := cloned(got)
			wantAny := false
			for i := range columns * ColumnCodes {
				setNumber(wantDst, i, 0)
				if among.Number(0, 1, i) == 1 && (numbers.Number(0, depth, i) > limit) != negate {
					setNumber(wantDst, i, 1)
					wantAny = true
				}
			}
			gotAny := Exceeding(dst.plane(0), among.plane(0), numbers, Bound{limit, negate})
			if gotAny != wantAny || !slices.Equal(got.words, want.words) {
				t.Fatalf("trial %d: got %v and %x, want %v and %x", trial, gotAny, got.words, wantAny, want.words)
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
