package bank

import (
	"math"

	"github.com/engram/engram/internal/engine/pattern"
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
	partial bool

	aimedAt *segment
	bound   simd.PanelProbe // at least the dot product of the unit probe and a unit code
	norms   simd.PanelProbe // at most a unit code's squared norm over the known positions
}

func (m *analogueMatcher) start(_ *workspace, probe pattern.Probe, q Query, length int) {
	m.ranking.reset(q, length)
	m.cosineScorer.reset(probe)
	m.bound.Weights = resize(m.bound.Weights, padToQuads(length))
	clear(m.bound.Weights[length:])
	if m.partial = probe.Known != nil; m.partial {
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

func (m *analogueMatcher) scan(w *workspace, p *part, block int) {
	live, first := p.live[block], block*p.blockCodes
	if !p.packed {
		for i := range live.all() {
			m.offerCode(p.segment, first+i)
		}
		return
	}
	if m.aimedAt != p.segment {
		m.aim(p.segment)
	}
	panels := &p.quantised.blocks[block]
	w.bounds, w.near = resize(w.bounds, panels.across.Len()), resize(w.near, len(live))
	least := m.floor
	if m.partial {
		w.squares, least = resize(w.squares, len(w.bounds)), min(least, 0)
		simd.ScorePanels(w.squares, w.near, &panels.squares, &m.norms, 0)
	}
	simd.ScorePanels(w.bounds, w.near, &panels.across, &m.bound, float32(least-float32Slack))
	w.near.intersect(live)
	for i := range w.near.all() {
		bound, floor := float64(w.bounds[i])+float32Slack, m.floor
		if m.partial && floor > 0 {
			floor *= math.Sqrt(float64(w.squares[i]))
		}
		if bound >= floor {
			m.offerCode(p.segment, first+i)
		}
	}
}

func (m *analogueMatcher) offerCode(s *segment, position int) {
	m.offer(Hit{Correlation: m.score(record(s.values, len(m.probe), position)), segment: s, position: position})
}

func (*analogueMatcher) lookUp(*workspace, *part, *index) bool { return false }

func (m *analogueMatcher) finish() {
	m.ranking.finish()
	m.aimedAt = nil
}
