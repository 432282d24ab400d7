package pattern

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Rescale sets dst to values times the power of two that brings their peak into
// [½, 1), where their squares neither overflow nor vanish. It loses no digit.
func Rescale(dst, values []float64) {
	_, exponent := math.Frexp(Peak(values))
	// The power comes in two halves, because it may be past the range of float64.
	first := math.Ldexp(1, -exponent/2)
	second := math.Ldexp(1, exponent/2-exponent)
	for t, v := range values {
		dst[t] = v * first * second
	}
}

// Normalise sets dst to values at unit length, unless they are all 0.
func Normalise(dst, values []float64) {
	squares := floats.Dot(values, values)
	if !IsSafe(squares) {
		Rescale(dst, values)
		values = dst
		squares = floats.Dot(values, values)
	}
	if squares > 0 {
		floats.ScaleTo(dst, 1/math.Sqrt(squares), values)
	}
}

// IsSafe reports whether a sum of squares is far from both overflow and underflow.
func IsSafe(squares float64) bool { return 1e-200 < squares && squares < 1e200 }

// WeighTheSame reports whether the probe's positions that are not 0 have one magnitude.
func (p Probe) WeighTheSame() bool {
	var first float64
	for _, v := range p.Values {
		if first == 0 {
			first = v
		} else if v != 0 && v != first && v != -first {
			return false
		}
	}
	return true
}
