package bank

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func reachByDefinition(probe pattern.Probe, c Code) float64 {
	var products, probeSquares, codeSquares float64
	for t, v := range c.Values {
		if p := probe.At(t); probe.IsKnown(t) {
			products += math.Abs(p * v)
			probeSquares += p * p
			codeSquares += v * v
		}
	}
	return products / math.Sqrt(probeSquares*codeSquares)
}

func TestInReachYieldsEveryCodeInReachAndFewOthers(t *testing.T) {
	rng := seeded(1)
	for _, length := range []int{5, 24, 255} {
		shape := analogueShape(length)
		codes := draw(uniformSource(rng, shape), 1500)
		m := newModel(t, shape, codes[:1490])
		m.upsert(t, codes[1490:])
		m.delete(t, []string{"c7", "c1495"})
		for _, probe := range probesLike(rng, shape, codes[0]) {
			correlations := []float64{0.5, 0.7, 0.85, 0.97}
			found := sweepAt(t, InReach, m.Snapshot(), probe, correlations...)
			for i, correlation := range correlations {
				yielded := map[string]bool{}
				for values := range slices.Chunk(found[i], length) {
					yielded[fmt.Sprint(values[:5])] = true
				}
				allowed := 10 // the last write's codes are too few to be packed
				for _, c := range m.codes {
					reach := reachByDefinition(probe, c)
					if reach >= correlation && !yielded[fmt.Sprint(c.Values[:5])] {
						t.Fatalf("length %d: %s reaches %v, and was left out at %v", length, c.ID, reach, correlation)
					}
					if reach >= correlation-0.05 {
						allowed++
					}
				}
				if len(yielded) > allowed+allowed/4 {
					t.Errorf("length %d: %d codes at %v, and %d come near", length, len(yielded), correlation, allowed)
				}
			}
		}
	}
}
