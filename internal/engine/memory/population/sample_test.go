package population

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/property"
)

func TestTheColumnsAreThoseOfTheCodesThatWereKept(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		shape := pattern.Shape{Kind: pattern.Binary, Length: rapid.IntRange(1, 200).Draw(t, "length")}
		codes := make([]pattern.Probe, rapid.IntRange(1, maxSample).Draw(t, "codes"))
		var kept []int
		for i := range codes {
			codes[i].Signs = pattern.NewBits(shape.Length)
			for range shape.Length {
				codes[i].Signs.Set(random.IntN(shape.Length))
			}
			if random.IntN(4) > 0 {
				kept = append(kept, i)
			}
		}
		s := newBinarySample(shape, codes)
		s.keep(kept)
		for i, code := range kept {
			for position := range shape.Length {
				column := pattern.Bits{s.columns()[i/64*shape.Length+position]}
				if column.Get(i%64) != codes[code].Signs.Get(position) {
					t.Fatalf("position %d of code %d is wrong", position, code)
				}
			}
		}
	})
}

func TestDeviationsComeInOrder(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-3, 3), 1, 50).Draw(t, "values")
		centre := median(values)
		var want []float64
		for _, value := range values {
			want = append(want, math.Abs(value-centre))
		}
		slices.Sort(want)
		if got := deviationsFrom(centre, values); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
