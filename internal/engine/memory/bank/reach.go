package bank

import (
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

// InReach finds the values of each code that a sweep's probe could correlate with as
// well as the floor, were its signs all the code's. It may find others too. This is
// a search among the codes' magnitudes, so it takes about as long as any other.
//
// The only error is that of ctx.
func InReach(ctx context.Context, sweeps []Sweep[float64]) error {
	if len(sweeps) == 0 {
		return nil
	}
	sweeps = slices.Clone(sweeps)
	for i := range sweeps {
		sweeps[i].Probe.Values = magnitudesOf(sweeps[i].Probe.Values)
	}
	return runSweeps(ctx, sweeps, &sweeps[0].Codes.shared.reaches, (*workspace).visitReach)
}

func (w *workspace) visitReach(block int, sweepers []*sweeper[float64]) {
	bounded := w.boundMagnitudes(block, sweepers)
	for n, s := range sweepers {
		near := s.live[block]
		if bounded {
			near = w.reaching(s, &w.bounds[n], block)
		}
		for i := range near.all() {
			s.give(s.values.at(block*s.blockCodes+i, &s.widened))
			if s.stopped {
				break
			}
		}
	}
}

// boundMagnitudes fills in the workspace's bounds, unless the codes are to be read one by one.
func (w *workspace) boundMagnitudes(block int, sweepers []*sweeper[float64]) bool {
	p := sweepers[0].part
	if !p.packed || allSparse(sweepers) {
		return false
	}
	magnitudes := p.magnitudesWithin(w.budget)
	if magnitudes == nil {
		return false
	}
	var scorings [boundedProbes]simd.Scoring
	for n, s := range sweepers {
		scorings[n] = s.bounding(&w.bounds[n], magnitudes, block)
	}
	simd.ScorePanels(&magnitudes.blocks[block], scorings[:len(sweepers)]...)
	return true
}

// reaching returns the live codes of a block whose bounds reach a sweeper's floor.
func (w *workspace) reaching(s *sweeper[float64], bounds *scores, block int) mask {
	w.near = resize(w.near, len(bounds.reached))
	clear(w.near)
	for i := range s.bounded(w, bounds, s.part, block) {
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
