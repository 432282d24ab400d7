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
func Variances(ctx context.Context, sweeps []Sweep, take Taker[float32]) error {
	overlaps := make([]overlap, len(sweeps))
	return sweepInGroups(ctx, sweeps, func() blockVisit {
		v := variances{overlaps: overlaps, take: take}
		return v.visit
	})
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

// variances is the work of one group of sweeps.
type variances struct {
	overlaps []overlap // of each sweep, made when it starts
	take     Taker[float32]

	// These serve a segment that has no squares.
	squarer *squarer
	panel   simd.Panels
}

// visit squares the codes a few at a time until that has cost more than keeping
// their squares would, since most sweeps stop after the first few. The bounds
// are the same either way, so no answer depends on what came before.
func (v *variances) visit(w *workspace, block int, sweepers []sweeper) {
	const buildCost = 4 // readings of every code
	p := sweepers[0].part
	if p.packed && !p.sparse && (p.squares.peek() != nil || p.squaresMissed.Load() > buildCost*int64(p.count)) {
		if squares := p.squaresOf(block, w.budget); squares != nil {
			v.bound(w, sweepers, squares, block, 0)
			return
		}
	}
	if v.squarer == nil {
		v.squarer = newSquarer(p.shape.Length)
		v.panel = simd.NewPanels(simd.PanelCodes, p.shape.Length)
	}
	for word := range p.live[block] {
		sweepers = sweepers[:partition(sweepers, func(s sweeper) bool { return !s.stopped() })]
		wanted := mask{0}
		for _, s := range sweepers {
			wanted.unite(s.live[block][word:])
		}
		if wanted.empty() {
			continue
		}
		for i := range wanted.all() {
			v.squarer.set(&v.panel, i, p.segment, block*p.blockCodes+64*word+i)
		}
		p.squaresMissed.Add(int64(wanted.count()))
		v.bound(w, sweepers, &v.panel, block, word)
	}
}

// bound hands over the variances of some squares, which start at a word of a block's masks.
func (v *variances) bound(w *workspace, sweepers []sweeper, squares *simd.Panels, block, word int) {
	var scorings [boundedProbes]simd.Scoring
	for n, s := range sweepers {
		o := &v.overlaps[s.number]
		if o.Weights == nil {
			*o = newOverlap(s.unit)
		}
		floor := s.floor * (1 - float32Slack)
		if s.partial { // any overlap may be divided by a small norm
			floor = 0
		}
		scorings[n] = w.bounds[n].of(&o.PanelProbe, squares, floor)
	}
	simd.ScorePanels(squares, scorings[:len(sweepers)]...)
	for n, s := range sweepers {
		w.bounds[n].reached.intersect(s.live[block][word:])
		v.handOver(w, s, squares, &w.bounds[n])
	}
}

func (v *variances) handOver(w *workspace, s sweeper, squares *simd.Panels, bounds *scores) {
	if s.partial {
		simd.ScorePanels(squares, w.squares.of(&s.norms, squares, 0))
	}
	for i := range bounds.reached.all() {
		variance := bounds.values[i]
		if s.partial {
			variance = min(v.overlaps[s.number].most, variance/max(w.squares.values[i], math.SmallestNonzeroFloat32))
		}
		if float64(variance) >= s.floor && !v.take(s.number, variance) {
			s.stop()
			return
		}
	}
}
