package bank

import (
	"iter"
	"math"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// Variances yields, for each analogue code, an upper bound on the variance of
// its correlation with the probe were the probe's signs drawn at random. That
// is Σ (pₜ·cₜ)², with p and c at unit length over the known positions. For
// values that are roughly Gaussian the bound is about a tenth too high.
//
// The bounds come some at a time and in no order.
// Each slice lasts until the next.
func (s *Snapshot) Variances(probe pattern.Probe) iter.Seq[[]float32] {
	return func(yield func([]float32) bool) {
		w := newWorker([]*task{{codes: s, probe: probe}})
		defer w.release()
		v := newVariances(w.matchers[0].(*analogueMatcher))
		for i := range s.parts {
			for block, live := range s.parts[i].live {
				if !live.empty() && !v.yieldBlock(&w.workspace, &s.parts[i], block, yield) {
					return
				}
			}
		}
	}
}

type variances struct {
	*analogueMatcher
	most    float32         // the unit probe's greatest square, which no variance exceeds
	overlap simd.PanelProbe // at least Σ (pₜ·cₜ)², with c at unit length over all positions

	// These serve a segment that has no squares.
	squarer *squarer
	panel   simd.Panels
}

func newVariances(m *analogueMatcher) *variances {
	v := &variances{analogueMatcher: m}
	peak := pattern.Peak(v.unit)
	// Every processor takes this limit. The bounds reach the caller, so they must
	// not be finer on those that take more.
	const limit = simd.MaxDenseWeight
	step := peak * peak / limit * (1 + float32Slack)
	v.most = float32(step * limit)
	v.overlap.Weights = make([]int8, padToQuads(len(v.unit)))
	v.overlap.Factors[0] = float32(step * (1 + float32Slack))
	for t, p := range v.unit {
		if p != 0 {
			v.overlap.Weights[t] = int8(p*p/step) + 1
			v.overlap.Start += int32(v.overlap.Weights[t]) // the codes' squares were rounded down
		}
	}
	return v
}

// yieldBlock squares the codes a few at a time until that has cost more than
// keeping their squares would, since most callers stop after the first few. The
// bounds are the same either way, so no answer depends on what came before.
func (v *variances) yieldBlock(w *workspace, p *part, block int, yield func([]float32) bool) bool {
	const buildCost = 4 // readings of every code
	if p.packed && !p.sparse && (p.squares.peek() != nil || p.squaresMissed.Load() > buildCost*int64(p.count)) {
		if squares := p.squaresOf(block, w.budget); squares != nil {
			return yield(v.bounds(w, squares, p.live[block]))
		}
	}
	if v.squarer == nil {
		v.squarer = newSquarer(p.shape.Length)
		v.panel = simd.NewPanels(simd.PanelCodes, p.shape.Length)
	}
	for group := range p.live[block] {
		live := p.live[block][group : group+1]
		for i := range live.all() {
			v.squarer.set(&v.panel, i, p.segment, block*p.blockCodes+64*group+i)
		}
		p.squaresMissed.Add(int64(live.count()))
		if !live.empty() && !yield(v.bounds(w, &v.panel, live)) {
			return false
		}
	}
	return true
}

func (v *variances) bounds(w *workspace, squares *simd.Panels, live mask) []float32 {
	dst := &w.bounds[0]
	if v.partial {
		simd.ScorePanels(squares, dst.of(&v.overlap, squares, 0), w.squares.of(&v.norms, squares, 0))
		for i, norm := range w.squares.values {
			dst.values[i] = min(v.most, dst.values[i]/max(norm, math.SmallestNonzeroFloat32))
		}
	} else {
		simd.ScorePanels(squares, dst.of(&v.overlap, squares, 0))
	}
	if live.count() == len(dst.values) {
		return dst.values
	}
	kept := dst.values[:0]
	for i := range live.all() {
		kept = append(kept, dst.values[i])
	}
	return kept
}
