package bank

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// float32Slack covers the rounding of the kernel's few float32 operations.
const float32Slack = 2e-6

// analogueMatcher seeks one probe among analogue codes. The quantised codes
// bound each correlation. The lower bounds raise the ranking's floor, and the
// codes whose upper bounds still reach it in the end are scored exactly.
type analogueMatcher struct {
	ranking
	cosineScorer

	unit    []float64 // the probe, at unit length
	widened []float64
	aimedAt *quantised
	bound   simd.PanelProbe // at least the dot product of the unit probe and a unit code
	norms   simd.PanelProbe // at most a unit code's squared norm over the known positions

	doubts  []doubt
	assured []float64 // what some different codes are sure to exceed
}

func (m *analogueMatcher) start(_ *workspace, probe pattern.Probe, q Query, length int) {
	m.ranking.reset(q, length)
	m.cosineScorer.reset(probe)
	m.unit = append(m.unit[:0], m.probe...)
	floats.Scale(1/math.Sqrt(m.squares), m.unit)
	m.assured = m.assured[:0]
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

// aim rounds the probe about the codes' axis. With c and p the parts across
// it, ĉ and p̂ their rounded forms, the Cauchy–Schwarz inequality gives
//
//	c·p ≤ ĉ·p̂ + ‖c − ĉ‖·‖p‖ + ‖ĉ‖·‖p − p̂‖.
func (m *analogueMatcher) aim(codes *quantised) {
	m.spare = append(m.spare[:0], m.unit...)
	r := roundAcross(m.bound.Weights, m.spare, codes.axis, simd.PanelWeightLimit(), 0)
	m.bound.Factors = [...]float32{float32(r.step), float32(r.along), float32(r.norm), float32(r.lost)}
	m.bound.Start = 0
	for _, weight := range m.bound.Weights {
		m.bound.Start -= levelBias * int32(weight)
	}
	m.aimedAt = codes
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

func (m *analogueMatcher) bounding(dst *scores, codes *quantised, block int) simd.Scoring {
	if m.aimedAt != codes {
		m.aim(codes)
	}
	floor := m.floor
	if m.partial { // any positive dot product may be divided by a small norm
		floor = min(floor, 0)
	}
	return dst.of(&m.bound, &codes.blocks[block], floor-float32Slack)
}

// sift notes the codes of a block that their bounds leave in doubt.
func (m *analogueMatcher) sift(w *workspace, bounds *scores, p *part, block int) {
	for i, bound := range m.bounded(w, bounds, p, block) {
		position := block*p.blockCodes + i
		if m.sink != nil { // Its floor never rises.
			m.offerCode(p.segment, position)
			continue
		}
		if !m.partial {
			m.assure(m.least(&p.quantised.blocks[block], i, bound))
		}
		m.postpone(doubt{segment: p.segment, position: position, bound: bound})
	}
}

// least turns the upper bound on code i into a lower one, since the rounding that
// it allows for may as well have gone the other way.
func (m *analogueMatcher) least(codes *simd.Panels, i int, most float64) float64 {
	ofCode := codes.Term(i, lostTerm) * m.bound.Factors[lostTerm]
	ofProbe := codes.Term(i, normTerm) * m.bound.Factors[normTerm]
	return most - 2*(float64(ofCode+ofProbe)+float32Slack)
}

// bounded yields the live codes that may reach the floor, and the most that each can correlate.
func (m *analogueMatcher) bounded(w *workspace, bounds *scores, p *part, block int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		var squares *simd.Panels
		if m.partial {
			squares = p.squaresOf(block, w.budget)
		}
		if squares != nil {
			simd.ScorePanels(squares, w.squares.of(&m.norms, squares, 0))
		}
		bounds.reached.intersect(p.live[block])
		for i := range bounds.reached.all() {
			bound := float64(bounds.values[i]) + float32Slack
			if m.partial && bound > 0 {
				square := 0.0
				if squares != nil {
					square = float64(w.squares.values[i])
				}
				// Half of the codes come this far, so most are dropped before the root.
				if bound*bound < m.floor*math.Abs(m.floor)*square {
					continue
				}
				bound = min(1, bound/math.Sqrt(square))
			}
			if bound >= m.floor && !yield(i, bound) {
				return
			}
		}
	}
}

func (m *analogueMatcher) results() *ranking {
	m.settleDoubts()
	return &m.ranking
}

func (m *analogueMatcher) offerCode(s *segment, position int) {
	correlation := m.score(s.values.at(position, &m.widened))
	m.offer(Hit{Correlation: correlation, segment: s, position: position})
}

func (m *analogueMatcher) finish() {
	m.ranking.finish()
	m.aimedAt = nil
}
