package verdict

import (
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// rounding is the distance up to which two patterns differ by float32's rounding alone.
const rounding = 1e-6

// point is a pattern over some known positions, made ready to correlate. It has
// either signs or values.
type point struct {
	known     pattern.Bits // nil if all are known
	positions float64      // that are known
	// grain is the least distance that means anything. It keeps an exact fit from
	// being infinitely sure, above all where few bits are set.
	grain float64

	// mean is that of the pattern at a mean square of 1.
	mean float64

	signs pattern.Bits
	// scale brings the signs to a variance of 1.
	scale float64

	// values have a mean of 0 and a norm of 1. They are padded for [simd.Dot].
	values []float32
	// blank says that the pattern has no contrast: it is one value throughout.
	blank bool
}

// newPoint returns a code or a probe as the kind of point that a probe is, over
// the positions that the probe knows.
func newPoint(length int, of, probe pattern.Probe) point {
	p := point{known: probe.Known, positions: float64(probe.KnownCount(length)), grain: rounding}
	if probe.Values == nil {
		p.setSigns(of.Signs)
	} else {
		p.setValues(of.Numbers(length))
	}
	return p
}

func (p *point) setSigns(signs pattern.Bits) {
	p.signs = signs
	ones := 0
	for w, word := range signs {
		ones += bits.OnesCount64(word & p.knownWord(w))
	}
	p.mean = 2*float64(ones)/p.positions - 1
	p.scale = scaleOfSigns(p.mean)
	p.blank = p.scale == 0
	p.grain = max(1, p.scale*p.scale) / p.positions // half a bit's worth
}

// scaleOfSigns returns the reciprocal of the deviation of signs with some mean, or 0 if they are all alike.
func scaleOfSigns(mean float64) float64 {
	if math.Abs(mean) >= 1 {
		return 0
	}
	return 1 / math.Sqrt(1-mean*mean)
}

func (p *point) knownWord(w int) uint64 {
	if p.known == nil {
		return math.MaxUint64
	}
	return p.known[w]
}

func (p *point) isKnown(t int) bool { return p.known == nil || p.known.Get(t) }

func (p *point) setValues(values []float64) {
	p.values = make([]float32, roundUp(len(values), simd.DotBlock))
	scale := scaleOf(values)
	var sum, squares float64
	for t, value := range values {
		if p.isKnown(t) {
			value *= scale
			sum += value
			squares += value * value
		}
	}
	mean := sum / p.positions
	contrast := squares - sum*mean
	p.blank = contrast <= rounding*rounding*squares
	p.mean = sum / math.Sqrt(max(squares*p.positions, leastNormal))
	if p.blank {
		return
	}
	unit := 1 / math.Sqrt(contrast)
	for t, value := range values {
		if p.isKnown(t) {
			p.values[t] = float32((value*scale - mean) * unit)
		}
	}
}

// scaleOf returns a factor that keeps the squares of some values from overflowing or vanishing.
func scaleOf(values []float64) float64 { return 1 / max(pattern.Peak(values), leastNormal) }

// correlation needs two points of one kind, over the same positions.
func (p *point) correlation(other *point) float64 {
	if p.values != nil {
		return float64(simd.Dot(p.values, other.values))
	}
	agreement := 1 - 2*float64(p.differing(other))/p.positions
	return (agreement - p.mean*other.mean) * p.scale * other.scale
}

// differing counts the known positions whose signs differ.
func (p *point) differing(other *point) int {
	count := 0
	for w, word := range p.signs {
		count += bits.OnesCount64((word ^ other.signs[w]) & p.knownWord(w))
	}
	return count
}

// asValues returns a complete point as one of values.
func (p *point) asValues() point {
	if p.values != nil {
		return *p
	}
	spelt := point{positions: p.positions, grain: rounding}
	spelt.setValues(pattern.Probe{Signs: p.signs}.Numbers(int(p.positions)))
	return spelt
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
