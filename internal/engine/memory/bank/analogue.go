package bank

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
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

	unit    []float64 // the probe, at unit length
	widened []float64
	aimedAt *quantised
	bound   simd.PanelProbe // at least the dot product of the unit probe and a unit code
	norms   simd.PanelProbe // at most a unit code's squared norm over the known positions

	// A code waits among the doubts if only the slack in its bound lifts it to the
	// floor. The floor rises meanwhile, so that most are never scored.
	doubts []doubt
	slack  float64 // of the last bound that was tested
}

// doubt is a code, and the most that it can correlate.
type doubt struct {
	segment  *segment
	position int
	bound    float64
}

const maxDoubts = 512

// DoubtBytes returns about the most memory that a search for so many probes
// holds in analogue codes that it has yet to score.
func (s *Snapshot) DoubtBytes(probes int) int64 {
	if s.shape.Kind != pattern.Analogue {
		return 0
	}
	const perDoubt = 48 // in a list that grows
	atOnce := min(probes, parallel.Cores()*groupProbes(s.shape.Length))
	return int64(atOnce * min(s.count, maxDoubts) * perDoubt)
}

func (m *analogueMatcher) start(_ *workspace, probe pattern.Probe, q Query, length int) {
	m.ranking.reset(q, length)
	m.cosineScorer.reset(probe)
	m.unit = append(m.unit[:0], m.probe...)
	floats.Scale(1/math.Sqrt(m.squares), m.unit)
	m.slack = 0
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

// sift scores the codes that their bounds leave in doubt.
func (m *analogueMatcher) sift(w *workspace, bounds *scores, p *part, block int) {
	for i, bound := range m.bounded(w, bounds, p, block) {
		m.consider(doubt{segment: p.segment, position: block*p.blockCodes + i, bound: bound})
	}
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

func (m *analogueMatcher) consider(d doubt) {
	if d.bound-m.slack >= m.floor || m.sink != nil { // a sink's floor never rises
		m.slack = d.bound - m.offerCode(d.segment, d.position)
		return
	}
	m.doubts = append(m.doubts, d)
	if len(m.doubts) == maxDoubts {
		m.settleDoubts()
	}
}

// settleDoubts scores the doubts that still reach the floor, the likeliest first.
func (m *analogueMatcher) settleDoubts() {
	m.doubts = slices.DeleteFunc(m.doubts, func(d doubt) bool { return d.bound < m.floor })
	slices.SortFunc(m.doubts, func(a, b doubt) int { return cmp.Compare(b.bound, a.bound) })
	for _, d := range m.doubts {
		if d.bound >= m.floor {
			m.offerCode(d.segment, d.position)
		}
	}
	clear(m.doubts)
	m.doubts = m.doubts[:0]
}

func (m *analogueMatcher) results() *ranking {
	m.settleDoubts()
	return &m.ranking
}

// offerCode returns the code's correlation.
func (m *analogueMatcher) offerCode(s *segment, position int) float64 {
	correlation := m.score(s.values.at(position, &m.widened))
	m.offer(Hit{Correlation: correlation, segment: s, position: position})
	return correlation
}

func (m *analogueMatcher) finish() {
	m.ranking.finish()
	m.aimedAt = nil
}
