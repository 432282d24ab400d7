package bank

import (
	"testing"

	"github.com/engram/engram/internal/engine/simd"
)

// In few dimensions the rounding errors often line up, so the bounds are nearly reached.
func TestEachCorrelationLiesBetweenItsQuantisedBounds(t *testing.T) {
	rng := seeded(1)
	for _, length := range []int{1, 2, 3, 5, 64} {
		shape := analogueShape(length)
		source := uniformSource(rng, shape)
		p := &newModel(t, shape, draw(source, 500)).Snapshot().parts[0]
		codes := &p.quantised.blocks[0]
		for range 50 {
			var (
				m      analogueMatcher
				bounds scores
			)
			probe := exactProbe(source())
			m.start(nil, probe, Query{TopK: 1}, length)
			simd.ScorePanels(codes, m.bounding(&bounds, &p.quantised, 0))
			for i, most := range m.bounded(nil, &bounds, p, 0) {
				least := m.least(codes, i, most)
				if exact, _ := Compare(shape, probe, p.code(i)); exact <= least || exact > most || most-least > 0.1 {
					t.Fatalf("length %d: %v is said to lie between %v and %v", length, exact, least, most)
				}
			}
		}
	}
}
