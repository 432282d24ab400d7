package memory

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRisingBoundsAreCloseAndWorkedOutSeldom(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for _, n := range []int{1, 2, 3, 50, 20_000} {
		chances := fill(n, func() float64 { return math.Exp(rng.NormFloat64() - 20) })
		slices.Sort(chances)
		calls := 0
		bounds := risingBounds(n, func(i int) float64 {
			calls++
			return chances[i]
		})
		for i, chance := range chances {
			if bounds[i] < chance || bounds[i] > 1.5*chance {
				t.Fatalf("chance %d of %d is %v, and its bound %v", i, n, chance, bounds[i])
			}
		}
		if bounds[0] != chances[0] || calls > min(n, 100) {
			t.Errorf("of %d chances %d were worked out, and the first is %v for %v", n, calls, bounds[0], chances[0])
		}
	}
}
