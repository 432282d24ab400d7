package bank

import (
	"context"
	"math"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// Variances finds, for each code, an upper bound on the variance of its correlation with
// a sweep's probe were the probe's signs drawn at random. That is Σ (pₜ·cₜ)², with p and c
// at unit length over the known positions. For values that are roughly Gaussian the
// bound is about a tenth too high. Bounds under the floor are left out.
//
// The only error is that of ctx.
func Variances(ctx context.Context, sweeps []Sweep[float32]) error {
	if len(sweeps) == 0 {
		return nil
	}
	return runSweeps(ctx, sweeps, &sweeps[0].Codes.shared.variances, (*workspace).visitVariances)
}

// overlap bounds Σ (pₜ·cₜ)² for one probe, with c at unit length over all positions.
type overlap struct {
	simd.PanelProbe
	most float32 // the unit probe's greatest square, which no variance exceeds
}

func newOverlap(unit []float64) overlap {
	peak := pattern.Peak(unit)
	// Every processor takes this limit. The bounds reach the caller, so they must
	// not be finer on those that take more.
	const limit = simd.MaxDenseWeight
	step := peak * peak / limit * (1 + float32Slack)
	o := overlap{most: float32(step * limit)}
	o.Weights = make([]int8, padToQuads(len(unit)))
	o.Factors[0] = float32(step * (1 + float32Slack))
	for t, p := range unit {
		if p != 0 {
			o.Weights[t] = int8(p*p/step) + 1
			o.Start += int32(o.Weights[t]) // the codes' squares were rounded down
		}
	}
	return o
}

// visitVariances squares the codes a few at a time until that has cost more than
// keeping their squares would, since most sweeps stop after the first few. The bounds
// are the same either way, so no answer depends on what came before.
func (w *workspace) visitVariances(block int, sweepers []*sweeper[float32]) {
	const buildCost = 4 // readings of every code
	p := sweepers[0].part
	worthKeeping := p.squares.peek() != nil || p.squaresMissed.Load() > buildCost*int64(p.count)
	if p.packed && worthKeeping && !allSparse(sweepers) {
		if squares := p.squaresOf(block, w.budget); squares != nil {
			w.boundVariances(sweepers, squares, block, 0)
			return
		}
	}
	squarer := newSquarer(p.shape.Length)
	panel := simd.NewPanels(simd.PanelCodes, p.shape.Length)
	for word := range p.live[block] {
		sweepers = sweepers[:partition(sweepers, func(s *sweeper[float32]) bool { return !s.stopped })]
		wanted := mask{0}
		for _, s := range sweepers {
			wanted.unite(s.live[block][word:])
		}
		if wanted.empty() {
			continue
		}
		for i := range wanted.all() {
			squarer.set(&panel, i, p.segment, block*p.blockCodes+64*word+i)
		}
		p.squaresMissed.Add(int64(wanted.count()))
		w.boundVariances(sweepers, &panel, block, word)
	}
}

// boundVariances gives each sweeper those of some squares, which start at a word of a block's masks.
func (w *workspace) boundVariances(sweepers []*sweeper[float32], squares *simd.Panels, block, word int) {
	var scorings [boundedProbes]simd.Scoring
	for n, s := range sweepers {
		if s.overlap.Weights == nil {
			s.overlap = newOverlap(s.unit)
		}
		floor := s.floor * (1 - float32Slack)
		if s.partial { // any overlap may be divided by a small norm
			floor = 0
		}
		scorings[n] = w.bounds[n].of(&s.overlap.PanelProbe, squares, floor)
	}
	simd.ScorePanels(squares, scorings[:len(sweepers)]...)
	for n, s := range sweepers {
		w.bounds[n].reached.intersect(s.live[block][word:])
		s.give(w.variancesAboveFloor(s, squares, &w.bounds[n]))
	}
}

// variancesAboveFloor turns a sweeper's overlaps into variances, in place.
func (w *workspace) variancesAboveFloor(s *sweeper[float32], squares *simd.Panels, overlaps *scores) []float32 {
	if s.partial {
		simd.ScorePanels(squares, w.squares.of(&s.norms, squares, 0))
	}
	kept := overlaps.values[:0]
	for i := range overlaps.reached.all() {
		variance := overlaps.values[i]
		if s.partial {
			variance = min(s.overlap.most, variance/max(w.squares.values[i], math.SmallestNonzeroFloat32))
		}
		if float64(variance) >= s.floor {
			kept = append(kept, variance)
		}
	}
	return kept
}
