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
// The bounds come a block at a time and in no order, for the cost of a search.
// Each slice lasts until the next.
func (s *Snapshot) Variances(probe pattern.Probe) iter.Seq[[]float32] {
	return func(yield func([]float32) bool) {
		w := newWorker(s.shape, []pattern.Probe{probe}, Query{})
		defer w.release()
		v := newVariances(w.matchers[0].(*analogueMatcher))
		for i := range s.parts {
			for block, live := range s.parts[i].live {
				if !live.empty() && !yield(v.of(&w.workspace, &s.parts[i], block)) {
					return
				}
			}
		}
	}
}

type variances struct {
	*analogueMatcher
	unit    []float64       // the probe
	most    float32         // its greatest square, which no variance exceeds
	overlap simd.PanelProbe // at least Σ (pₜ·cₜ)², with c at unit length over all positions
}

func newVariances(m *analogueMatcher) *variances {
	v := &variances{analogueMatcher: m, unit: make([]float64, len(m.probe))}
	normalise(v.unit, m.probe)
	peak := pattern.Peak(v.unit)
	step := peak * peak / simd.MaxPanelWeight * (1 + float32Slack)
	v.most = float32(step * simd.MaxPanelWeight)
	v.overlap.Weights, v.overlap.Factors[0] = make([]int8, padToQuads(len(v.unit))), float32(step*(1+float32Slack))
	for t, p := range v.unit {
		if p != 0 {
			v.overlap.Weights[t] = int8(p*p/step) + 1
			v.overlap.Start += int32(v.overlap.Weights[t]) // the codes' squares were rounded down
		}
	}
	return v
}

func (v *variances) of(w *workspace, p *part, block int) []float32 {
	live, dst := p.live[block], &w.bounds[0]
	if !p.packed {
		dst.values = dst.values[:0]
		for i := range live.all() {
			dst.values = append(dst.values, v.exactly(record(p.values, len(v.unit), block*p.blockCodes+i)))
		}
		return dst.values
	}
	squares := &p.quantised.blocks[block].squares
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

func (v *variances) exactly(code []float64) float32 {
	known := v.knownPart(code)
	normalise(known, known)
	var total float64
	for t, c := range known {
		total += (c * v.unit[t]) * (c * v.unit[t])
	}
	return float32(total * (1 + float32Slack))
}
