package bank

import (
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// float32Slack covers the rounding of the kernel's few float32 operations.
const float32Slack = 2e-6

// analogueMatcher seeks one probe among analogue codes. The quantised codes
// give an upper bound on each correlation, and those that reach the ranking's
// floor are scored exactly.
type analogueMatcher struct {
	ranking
	cosineScorer

	widened []float64
	aimedAt *segment
	bound   simd.PanelProbe // at least the dot product of the unit probe and a unit code
	norms   simd.PanelProbe // at most a unit code's squared norm over the known positions
}

func (m *analogueMatcher) start(_ *workspace, probe pattern.Probe, q Query, length int) {
	m.ranking.reset(q, length)
	m.cosineScorer.reset(probe)
	m.bound.Weights = resize(m.bound.Weights, padToQuads(length))
	clear(m.bound.Weights[length:])
	if m.partial {
		m.norms = simd.PanelProbe{Weights: resize(m.norms.Weights, padToQuads(length))}
		m.norms.Factors[0] = 1 - float32Slack
		clear(m.norms.Weights[length:])
		for t, known := range m.known {
			m.norms.Weights[t] = int8(known)
		}
	}
}

// aim rounds the probe about a segment's axis. With c and p the parts across
// it, ĉ and p̂ their rounded forms, the Cauchy–Schwarz inequality gives
//
//	c·p ≤ ĉ·p̂ + ‖c − ĉ‖·‖p‖ + ‖ĉ‖·‖p − p̂‖.
func (m *analogueMatcher) aim(s *segment) {
	m.spare = resize(m.spare, len(m.probe))
	normalise(m.spare, m.probe)
	r := roundAcross(m.bound.Weights, m.spare, s.quantised.axis, simd.MaxPanelWeight, 0)
	m.bound.Factors = [...]float32{float32(r.step), float32(r.along), float32(r.norm), float32(r.lost)}
	m.bound.Start = 0
	for _, weight := range m.bound.Weights {
		m.bound.Start -= levelBias * int32(weight)
	}
	m.aimedAt = s
}

type analogueVisitor = visitor[*analogueMatcher]

const panelProbes = 4

// visitAnalogue takes the probes to each block, as many at once as the kernel serves.
func (w *workspace) visitAnalogue(ctx context.Context, visitors []analogueVisitor, s span) {
	for block := s.from; block < s.to && ctx.Err() == nil; block++ {
		bounded := partition(visitors, func(v analogueVisitor) bool { return v.packed && !v.sparse && !v.live[block].empty() })
		for group := range slices.Chunk(visitors[:bounded], panelProbes) {
			w.boundBlock(group, s.segment, block)
		}
		for _, v := range visitors[bounded:] {
			for i := range v.live[block].all() {
				v.matcher.offerCode(s.segment, block*s.blockCodes+i)
			}
		}
	}
}

func (w *workspace) boundBlock(visitors []analogueVisitor, s *segment, block int) {
	across := &s.quantised.blocks[block]
	var scorings [panelProbes]simd.Scoring
	for i, v := range visitors {
		scorings[i] = v.matcher.bounding(&w.bounds[i], s, across)
	}
	simd.ScorePanels(across, scorings[:len(visitors)]...)
	for i, v := range visitors {
		v.matcher.sift(w, &w.bounds[i], v.part, block)
	}
}

// scores is where the kernel puts a probe's values for a block.
type scores struct {
	values  []float32
	reached mask
}

func (s *scores) of(probe *simd.PanelProbe, panels *simd.Panels, floor float64) simd.Scoring {
	s.values = resize(s.values, panels.Len())
	s.reached = resize(s.reached, panels.Len()/64)
	return simd.Scoring{Probe: probe, Floor: float32(floor), Scores: s.values, Reached: s.reached}
}

func (m *analogueMatcher) bounding(dst *scores, s *segment, across *simd.Panels) simd.Scoring {
	if m.aimedAt != s {
		m.aim(s)
	}
	floor := m.floor
	if m.partial { // any positive dot product may be divided by a small norm
		floor = min(floor, 0)
	}
	return dst.of(&m.bound, across, floor-float32Slack)
}

// sift scores the codes that their bounds leave in doubt.
func (m *analogueMatcher) sift(w *workspace, bounds *scores, p *part, block int) {
	var squares *simd.Panels
	if m.partial {
		squares = p.squaresOf(block, w.budget)
	}
	if squares != nil {
		simd.ScorePanels(squares, w.squares.of(&m.norms, squares, 0))
	}
	bounds.reached.intersect(p.live[block])
	for i := range bounds.reached.all() {
		floor := m.floor
		if m.partial && floor > 0 {
			floor = 0
			if squares != nil {
				floor = m.floor * math.Sqrt(float64(w.squares.values[i]))
			}
		}
		if float64(bounds.values[i])+float32Slack >= floor {
			m.offerCode(p.segment, block*p.blockCodes+i)
		}
	}
}

func (m *analogueMatcher) offerCode(s *segment, position int) {
	m.offer(Hit{Correlation: m.score(s.values.at(position, &m.widened)), segment: s, position: position})
}

func (m *analogueMatcher) finish() {
	m.ranking.finish()
	m.aimedAt = nil
}
