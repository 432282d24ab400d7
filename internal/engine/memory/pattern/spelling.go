package pattern

import (
	"cmp"
	"encoding/base64"
	"math"
	"slices"
	"strings"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Spelling is a pattern as JSON writes it. Exactly one field is set.
type Spelling struct {
	Bits    Symbols `json:"bits,omitzero"`
	Hex     string  `json:"hex,omitzero"`
	Base64  string  `json:"base64,omitzero"`
	Integer Decimal `json:"integer,omitzero"`
	Values  Numbers `json:"values,omitzero"`
	Float32 string  `json:"float32,omitzero"`
}

var (
	errOneSpelling = fault.Invalidf("needs exactly one of bits, hex, base64, integer, values and float32, " +
		"and it may not be empty")
	errUnknownInCode = fault.Invalidf("has unknown positions, which only a probe may have")
	errAllUnknown    = fault.Invalidf("every position is unknown")
	errZeroNorm      = fault.Invalidf("every known value is 0, so it correlates with nothing")
	errUnsigned      = fault.Invalidf("holds 0s and no negative number, so 0 could mean −1 or unknown: " +
		"use bits for the first, null for the second")
	errNotBipolar = fault.Invalidf("a binary network's code is all −1 and 1, or all 0 and 1; " +
		"other numbers need an analogue network")
)

// Spell writes a code or a state: as values if it has them, or else as hex.
func Spell(length int, signs Bits, values []float64) Spelling {
	if values != nil {
		return Spelling{Values: values}
	}
	return Spelling{Hex: string(signs.AppendHex(make([]byte, 0, 256), length))}
}

// Code reads the spelling as a code: its bits for a binary network, its values
// for an analogue one.
func (s Spelling) Code(shape Shape) (Bits, []float64, error) {
	p, err := s.read(shape.Length)
	switch {
	case err != nil:
	case p.Known != nil:
		err = errUnknownInCode
	case shape.Kind == Analogue && isZero(p.Values):
		err = errZeroNorm
	case shape.Kind == Analogue:
		return nil, p.Numbers(shape.Length), nil
	case !allAmong(p.Values, -1, 1) && !allAmong(p.Values, 0, 1):
		err = errNotBipolar
	default:
		return p.Signs, nil, nil
	}
	return nil, nil, s.inField(err)
}

// Probe reads the spelling as a probe to a network of the given shape.
func (s Spelling) Probe(shape Shape) (Probe, error) {
	p, err := s.read(shape.Length)
	switch {
	case err != nil:
	case p.KnownCount(shape.Length) == 0:
		err = errAllUnknown
	case shape.Kind == Binary && p.Values != nil && p.isUnsigned():
		err = errUnsigned
	case isZero(p.Values):
		err = errZeroNorm
	case shape.Kind == Analogue:
		p.Values = p.Numbers(shape.Length)
	case p.Values != nil:
		// Confidences: a 0 says nothing, and ±1 alone are plain bits.
		p.Known = knownWhere(shape.Length, func(t int) bool { return p.Values[t] != 0 })
		if allAmong(p.Values, -1, 0, 1) {
			p.Values = nil
		}
	}
	return p, s.inField(err)
}

// Output checks the spelling as a code's output, which has a length of its own,
// and returns it in the same spelling, written in one way only.
func (s Spelling) Output() (Spelling, error) {
	digits, _ := cutHexPrefix(s.Hex)
	packed, err := decodeBase64(cmp.Or(s.Base64, s.Float32))
	length := max(len(s.Bits), 4*len(digits), 8*len(packed), len(s.Values), 1)
	switch {
	case s.Integer != "":
		length = 64
	case s.Float32 != "":
		length = max(len(packed)/4, 1)
	}
	if err == nil && length > limits.Length {
		err = errTooLong
	}
	if err != nil {
		return Spelling{}, s.inField(err)
	}
	p, err := s.read(length)
	if err == nil && p.Known != nil {
		err = errUnknownInCode
	}
	normal := s
	normal.Hex = strings.ToLower(digits)
	if s.Float32 != "" {
		normal.Float32 = base64.StdEncoding.EncodeToString(packed)
	} else {
		normal.Base64 = base64.StdEncoding.EncodeToString(packed)
	}
	return normal, s.inField(err)
}

// read decodes whichever field is set. It fills Values only from numbers.
func (s Spelling) read(length int) (Probe, error) {
	p := Probe{Signs: NewBits(length)}
	switch s.field() {
	case "hex":
		return p, ParseHex(p.Signs, length, s.Hex)
	case "base64":
		return p, ParseBase64(p.Signs, length, s.Base64)
	case "integer":
		return p, ParseInteger(p.Signs, length, string(s.Integer))
	case "float32":
		values, err := decodeFloat32s(s.Float32)
		if err != nil {
			return p, err
		}
		return values.read(length)
	case "bits":
		if err := parseSymbols(p.Signs, length, string(s.Bits)); err != nil {
			return p, err
		}
		p.Known = knownWhere(length, func(t int) bool { return s.Bits[t] != unknownSymbol })
		return p, nil
	case "values":
		return s.Values.read(length)
	}
	return p, errOneSpelling
}

func (n Numbers) read(length int) (Probe, error) {
	if len(n) != length {
		return Probe{}, n.errCount(length)
	}
	p := Probe{Signs: NewBits(length), Values: make([]float64, length)}
	complete := true
	for t, value := range n {
		if math.IsNaN(value) {
			complete = false
			continue
		}
		p.Values[t] = value + 0 // adding 0 turns −0 into 0
		var sign uint64         // A branch on the sign would be guessed wrong half of the time.
		if value > 0 {
			sign = 1
		}
		p.Signs[t/64] |= sign << (63 - t%64)
	}
	if !complete {
		p.Known = knownWhere(length, func(t int) bool { return !math.IsNaN(n[t]) })
	}
	return p, nil
}

// IsEmpty reports whether no field is set.
func (s Spelling) IsEmpty() bool { return s.size() == 0 }

func (s Spelling) size() int {
	return len(s.Bits) + len(s.Hex) + len(s.Base64) + len(s.Integer) + len(s.Values) + len(s.Float32)
}

// field names the one field that is set, or is empty.
func (s Spelling) field() string {
	switch s.size() {
	case 0:
	case len(s.Bits):
		return "bits"
	case len(s.Hex):
		return "hex"
	case len(s.Base64):
		return "base64"
	case len(s.Integer):
		return "integer"
	case len(s.Float32):
		return "float32"
	case len(s.Values):
		return "values"
	}
	return ""
}

func (s Spelling) inField(err error) error {
	if err == nil || s.field() == "" {
		return err
	}
	return fault.At(err, "%s", s.field())
}

// knownWhere returns a Probe's Known mask, which is nil if nothing is unknown.
func knownWhere(length int, isKnown func(t int) bool) Bits {
	known := NewBits(length)
	for t := range length {
		if isKnown(t) {
			known.Set(t)
		}
	}
	if known.Weight() == length {
		return nil
	}
	return known
}

// isUnsigned reports whether a known value is 0, and none is below.
func (p Probe) isUnsigned() bool {
	hasZero := false
	for t, value := range p.Values {
		hasZero = hasZero || value == 0 && p.IsKnown(t)
	}
	return hasZero && slices.Min(p.Values) >= 0
}

func isZero(values []float64) bool { return values != nil && allAmong(values, 0) }

func allAmong(values []float64, allowed ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !slices.Contains(allowed, v) })
}
