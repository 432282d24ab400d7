package spotting

import (
	"math/rand/v2"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/phones"
)

// bestFrom tries every way for the states from j on to take the steps from t on.
func bestFrom(fits [][]float32, j, t int) float32 {
	states := len(fits[0])
	switch {
	case j == states:
		return 0
	case t == len(fits):
		return impossible
	}
	best := fits[t][j] + bestFrom(fits, j+1, t+1)
	if t+1 < len(fits) {
		best = max(best, (fits[t][j]+fits[t+1][j])/2-lingerCost+bestFrom(fits, j+1, t+2))
	}
	if j+1 < states {
		best = max(best, fits[t][j]+fits[t][j+1]-hurryCost+bestFrom(fits, j+2, t+1))
	}
	if j == 0 {
		return max(best, bestFrom(fits, 0, t+1))
	}
	return max(best, bestFrom(fits, j, t+1)-strayCost)
}

func TestAlignFindsTheBestOfAllChains(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		states, steps := make([]phones.Vector, 1+random.IntN(6)), make([]phones.Step, 1+random.IntN(9))
		for d := range 3 {
			for j := range states {
				states[j][d] = random.Float32() - 0.3
			}
			for i := range steps {
				steps[i].Vector[d] = random.Float32() - 0.3
			}
		}
		c, fits := newChain(states), make([][]float32, len(steps))
		for i := range steps {
			c.measure(&steps[i].Vector)
			fits[i] = append(fits[i], c.fits...)
		}
		fit, places := align(states, steps)
		if (places == nil) != (2*len(steps) < len(states)) {
			t.Fatalf("%d states in %d steps have the places %v", len(states), len(steps), places)
		}
		if places == nil {
			continue
		}
		total := float64(fit) * float64(len(states))
		wantNear(t, "the total", total, float64(bestFrom(fits, 0, 0)), 1e-4)
		wantNear(t, "the total along the places", float64(totalAlong(fits, places)), total, 1e-4)
	}
}

func totalAlong(fits [][]float32, places []place) (total float32) {
	for j, p := range places {
		total += (fits[p.first][j]+fits[p.last][j])/2 - lingerCost*float32(p.last-p.first)
		if j == 0 {
			continue
		}
		if skipped := p.first - places[j-1].last - 1; skipped < 0 {
			total -= hurryCost
		} else {
			total -= strayCost * float32(skipped)
		}
	}
	return total
}
