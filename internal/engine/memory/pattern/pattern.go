package pattern

import (
	"cmp"
	"math"
)

// Kind says what a network's codes are made of.
type Kind string

// The kinds of network.
const (
	Binary   Kind = "binary"   // every position is +1 or −1
	Analogue Kind = "analogue" // every position is a real number
)

// Measure names what a network's codes are ranked by.
type Measure string

// The measures. Package measure implements them.
const (
	Correlation Measure = ""         // the cosine, which for bits follows the Hamming distance
	Tanimoto    Measure = "tanimoto" // the bits set in both, over the bits set in either
)

// String returns the measure's name. That of the zero Measure is correlation.
func (m Measure) String() string { return cmp.Or(string(m), "correlation") }

// MarshalText gives the measure's name.
func (m Measure) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText takes any name. Package measure knows which exist.
func (m *Measure) UnmarshalText(name []byte) error {
	*m = Measure(name)
	if string(name) == Correlation.String() {
		*m = Correlation
	}
	return nil
}

// Shape is what all the codes of one network have in common.
type Shape struct {
	Length  int
	Kind    Kind
	Measure Measure
}

// Probe is a noisy or partial pattern to be recognised. At least one known
// position is not zero.
type Probe struct {
	// Signs has a bit set for each position that is known and above zero.
	Signs Bits
	// Known has a bit set for each known position. It is nil if all are known.
	Known Bits
	// Values holds the probe's numbers, with 0 where unknown. It is nil only
	// for a probe to a binary network whose known positions weigh the same.
	Values []float64
	// ID names the stored code that the probe is, if it is one.
	ID string
}

// IsKnown reports whether the probe says anything about position t.
func (p Probe) IsKnown(t int) bool { return p.Known == nil || p.Known.Get(t) }

// KnownCount returns how many of the probe's length positions are known.
func (p Probe) KnownCount(length int) int {
	if p.Known == nil {
		return length
	}
	return p.Known.Weight()
}

// At returns the probe's number at position t, or 0 if it is unknown.
func (p Probe) At(t int) float64 {
	switch {
	case p.Values != nil:
		return p.Values[t]
	case p.IsKnown(t):
		return p.Signs.Sign(t)
	}
	return 0
}

// Numbers returns the probe as a real vector.
func (p Probe) Numbers(length int) []float64 {
	if p.Values != nil {
		return p.Values
	}
	values := make([]float64, length)
	for t := range values {
		values[t] = p.At(t)
	}
	return values
}

// Peak returns the greatest magnitude among values, or NaN if they hold one.
func Peak(values []float64) float64 {
	var peak uint64 // magnitudes order as their bits do, with NaN above all
	for _, v := range values {
		peak = max(peak, math.Float64bits(v)&^(1<<63))
	}
	return math.Float64frombits(peak)
}
