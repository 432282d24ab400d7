package bank

import (
	"bytes"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// maxOutputBytes keeps a segment's offsets within 32 bits. The longest pattern,
// spelt as JSON numbers, takes less than half of it.
const maxOutputBytes = 3<<20 + 1<<19

// Code is a stored pattern and what goes with it. A Code that the bank hands
// out shares the bank's memory: it stays valid, and must not be changed.
type Code struct {
	ID       string
	Bits     pattern.Bits // in a binary network
	Values   []float64    // in an analogue network
	Output   []byte       // a JSON object, or nil
	Metadata []byte       // a JSON object, or nil
}

// Probe returns the code's pattern as a complete probe. That of an analogue
// code has no Signs.
func (c Code) Probe() pattern.Probe { return pattern.Probe{Signs: c.Bits, Values: c.Values} }

func (c *Code) validate(shape pattern.Shape) error {
	switch {
	case c.ID == "":
		return fault.Invalidf("id: is empty")
	case len(c.ID) > limits.IDBytes:
		return fault.Invalidf("id: is longer than the limit of %d bytes", limits.IDBytes)
	case len(c.Metadata) > limits.MetadataBytes:
		return fault.Invalidf("metadata: is larger than the limit of %d bytes", limits.MetadataBytes)
	case len(c.Output) > maxOutputBytes:
		return fault.Invalidf("output: is longer than %d bytes", maxOutputBytes)
	case shape.Kind == pattern.Analogue:
		return validateValues(c.Values, shape.Length)
	}
	return validateBits(c.Bits, shape.Length)
}

func validateBits(code pattern.Bits, length int) error {
	used := (length-1)%64 + 1 // positions in the last word
	if len(code) != pattern.Words(length) || code[len(code)-1]<<used != 0 {
		return fault.Invalidf("the pattern does not have the network's %d bits", length)
	}
	return nil
}

func validateValues(values []float64, length int) error {
	if len(values) != length {
		return fault.Invalidf("the pattern has %d values, and the network's length is %d", len(values), length)
	}
	switch peak := pattern.Peak(values); {
	case peak == 0:
		return fault.Invalidf("the pattern has zero norm")
	case math.IsNaN(peak) || math.IsInf(peak, 0):
		return fault.Invalidf("the pattern has a value that is not a finite number")
	}
	return nil
}

func (c *Code) sameContent(other *Code) bool {
	return slices.Equal(c.Bits, other.Bits) && slices.Equal(c.Values, other.Values) &&
		bytes.Equal(c.Output, other.Output) && bytes.Equal(c.Metadata, other.Metadata)
}
