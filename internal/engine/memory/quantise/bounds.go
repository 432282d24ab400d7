package quantise

import (
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/simd"
)

// float32Slack covers the rounding of the kernel's few float32 operations.
const float32Slack = 2e-6

// Probe is a unit vector, rounded to be multiplied with some Codes.
type Probe struct {
	kernel simd.PanelProbe
	across []float64
}

// Aim rounds a unit vector about the codes' axis. With c and p the parts across
// it, ĉ and p̂ their rounded forms, the Cauchy–Schwarz inequality gives
//
//	c·p ≤ ĉ·p̂ + ‖c − ĉ‖·‖p‖ + ‖ĉ‖·‖p − p̂‖.
func (p *Probe) Aim(unit []float64, codes *Codes) {
	p.across = append(p.across[:0], unit...)
	weights := flat.Resize(p.kernel.Weights, padToQuads(len(unit)))
	clear(weights[len(unit):])
	r := roundAcross(weights, p.across, codes.axis, simd.PanelWeightLimit(), 0)
	p.kernel = simd.PanelProbe{
		Weights: weights,
		Factors: [...]float32{float32(r.step), float32(r.along), float32(r.norm), float32(r.lost)},
	}
	for _, weight := range weights {
		p.kernel.Start -= levelBias * int32(weight)
	}
}

// Bounds holds a probe's upper bounds on its dot products with a block's codes.
type Bounds struct {
	// Probe and Floor are what the caller asks for.
	Probe *Probe
	Floor float64
	// Reached has the codes whose bounds reach the floor.
	Reached bitset.Set

	block  *simd.Panels
	values []float32
}

// ProbesAtOnce is the most bounds that one call of Bound fills in.
const ProbesAtOnce = 6 * simd.PanelProbes

// Bound fills in some bounds for a block. Many in one call cost far less than each alone.
func (c *Codes) Bound(dst []Bounds, block int) {
	var scorings [ProbesAtOnce]simd.Scoring
	for i := range dst {
		b := &dst[i]
		scorings[i] = b.scoring(&b.Probe.kernel, &c.blocks[block], b.Floor-float32Slack)
	}
	simd.ScorePanels(&c.blocks[block], scorings[:len(dst)]...)
}

func (b *Bounds) scoring(probe *simd.PanelProbe, block *simd.Panels, floor float64) simd.Scoring {
	b.block = block
	b.values = flat.Resize(b.values, block.Len())
	b.Reached = flat.Resize(b.Reached, block.Len()/64)
	return simd.Scoring{Probe: probe, Floor: float32(floor), Scores: b.values, Reached: b.Reached}
}

// Most returns the upper bound of a code that has reached the floor.
func (b *Bounds) Most(i int) float64 { return float64(b.values[i]) + float32Slack }

// Least returns its lower bound, since the rounding that Most allows for may as
// well have gone the other way.
func (b *Bounds) Least(i int) float64 {
	ofCode := b.block.Term(i, lostTerm) * b.Probe.kernel.Factors[lostTerm]
	ofProbe := b.block.Term(i, normTerm) * b.Probe.kernel.Factors[normTerm]
	return b.Most(i) - 2*(float64(ofCode+ofProbe)+float32Slack)
}

// Release lets go of the codes, which bounds that are kept for reuse would keep alive.
func (b *Bounds) Release() { b.block = nil }
