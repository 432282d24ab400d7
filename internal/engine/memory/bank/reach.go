package bank

import (
	"iter"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// InReach yields the values of each analogue code that the probe could correlate
// with so well, were its signs all the code's. It may yield others too. This is
// a search among the codes' magnitudes, so it takes about as long as any other.
//
// Each slice lasts until the next.
func (s *Snapshot) InReach(probe pattern.Probe, correlation float64) iter.Seq[[]float64] {
	probe.Values = magnitudesOf(probe.Values)
	return func(yield func([]float64) bool) {
		w := newWorker([]*task{{codes: s, probe: probe, query: Query{MinCorrelation: &correlation}}})
		defer w.release()
		m := w.matchers[0].(*analogueMatcher)
		for i := range s.parts {
			p := &s.parts[i]
			for block := range p.live {
				for i := range m.inReach(&w.workspace, p, block).all() {
					if !yield(p.values.at(block*p.blockCodes+i, &m.widened)) {
						return
					}
				}
			}
		}
	}
}

// inReach returns the live codes of a block whose magnitudes may reach the floor.
func (m *analogueMatcher) inReach(w *workspace, p *part, block int) mask {
	if !p.packed || p.sparse || p.live[block].empty() {
		return p.live[block]
	}
	magnitudes := p.magnitudesWithin(w.budget)
	if magnitudes == nil {
		return p.live[block]
	}
	bounds := &w.bounds[0]
	simd.ScorePanels(&magnitudes.blocks[block], m.bounding(bounds, magnitudes, block))
	w.near = resize(w.near, len(bounds.reached))
	clear(w.near)
	for i := range m.bounded(w, bounds, p, block) {
		w.near.add(i)
	}
	return w.near
}

// magnitudesWithin returns the codes without their signs, or nil if the budget has no room.
func (s *segment) magnitudesWithin(budget Budget) *quantised {
	bytes := panelsBytes(s.shape.Length, s.count)
	building := bytes + s.measure().patternBytes(s.shape)
	return s.magnitudes.get(s, budget, building, func() (*quantised, int64) {
		rows := s.values
		rows.narrow = magnitudesOf(rows.narrow)
		rows.wide = magnitudesOf(rows.wide)
		return new(quantise(&rows, s.layout)), bytes
	})
}

func magnitudesOf[F float32 | float64](values []F) []F {
	magnitudes := slices.Clone(values)
	for t, value := range magnitudes {
		magnitudes[t] = F(math.Abs(float64(value)))
	}
	return magnitudes
}
