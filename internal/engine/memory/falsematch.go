package memory

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/bank"
	"github.com/engram/engram/internal/engine/pattern"
)

// A bound that is already this small is not worth the time to tighten.
const (
	tightEnough      = 1e-9
	tightEnoughInBig = 1e-4 // where tightening means reading every analogue code
	smallAnalogue    = 1 << 14
)

// falseMatchProbability bounds the chance that the probe, with its signs drawn
// at random, would correlate with some code as well as it does with best. It
// is the union bound: the sum over the codes of each one's chance, which holds
// however alike they are. A result above limit may be any number above it.
func falseMatchProbability(ctx context.Context, codes *bank.Snapshot, probe pattern.Probe, best bank.Hit, limit float64) (float64, error) {
	count, shape := float64(codes.Len()), codes.Shape()
	known, correlation := probe.KnownCount(shape.Length), best.Correlation-tie
	switch {
	case correlation <= 0:
		return 1, nil
	case shape.Kind == pattern.Analogue:
		return analogueFalseMatch(ctx, codes, probe, correlation, limit)
	case probe.Values == nil || weighTheSame(probe.Values):
		return min(1, count*binomialTail(known, best.Distance)), nil
	}

	// A binary code only changes the signs, so every code has the same chance.
	deviations := correlation * math.Sqrt(float64(known))
	chance := gaussianTail(deviations)
	if count*chance > tightEnough {
		chance = min(chance, chernoffTail(unitMagnitudes(probe.Values), deviations))
	}
	return min(1, count*chance), nil
}

// analogueFalseMatch is the case in which each code has a chance of its own:
// at unit norms, the sum to be bounded is Σₜ ±|pₜ·sᵢₜ|.
func analogueFalseMatch(ctx context.Context, codes *bank.Snapshot, probe pattern.Probe, correlation, limit float64) (float64, error) {
	count, magnitudes := float64(codes.Len()), unitMagnitudes(probe.Values)
	enough := tightEnoughInBig
	if codes.Len()*len(magnitudes) <= smallAnalogue {
		enough = tightEnough
	}
	if bound := count * gaussianTail(correlation/math.Sqrt(greatestVariance(codes, probe, magnitudes))); bound <= enough {
		return bound, nil
	}

	total, known, terms := 0.0, make([]float64, len(magnitudes)), make([]float64, len(magnitudes))
	for t := range known {
		if probe.IsKnown(t) {
			known[t] = 1
		}
	}
	for code := range codes.All() {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		floats.MulTo(terms, code.Values, known)
		if !toUnitMagnitudes(terms) {
			continue
		}
		floats.Mul(terms, magnitudes)
		if floats.Sum(terms) < correlation {
			continue // no signs at all would fit this well
		}
		chance := gaussianTail(correlation / math.Sqrt(floats.Dot(terms, terms)))
		if count*chance > enough {
			chance = min(chance, chernoffTail(terms, correlation))
		}
		if total += chance; total > limit || total >= 1 {
			return 1, nil
		}
	}
	return total, nil
}

// greatestVariance bounds Σₜ (pₜ·sᵢₜ)² for every code at once.
func greatestVariance(codes *bank.Snapshot, probe pattern.Probe, magnitudes []float64) float64 {
	greatest := peak(magnitudes)
	if probe.Known != nil {
		return greatest * greatest // a code's norm over the known positions could be anything
	}
	peakedness := 0.0
	for _, m := range magnitudes {
		peakedness += m * m * m * m
	}
	return min(greatest*greatest, math.Sqrt(peakedness*codes.Peakedness())) // Cauchy-Schwarz
}

// weighTheSame reports whether all values but the zeros have one magnitude.
func weighTheSame(values []float64) bool {
	weight := peak(values)
	for _, value := range values {
		if value != 0 && math.Abs(value) != weight {
			return false
		}
	}
	return true
}

func unitMagnitudes(values []float64) []float64 {
	magnitudes := append([]float64(nil), values...)
	toUnitMagnitudes(magnitudes)
	return magnitudes
}

// toUnitMagnitudes drops the signs and scales to a norm of 1, unless all is 0.
func toUnitMagnitudes(values []float64) bool {
	size := peak(values)
	if size == 0 {
		return false
	}
	for t, value := range values {
		values[t] = math.Abs(value) / size // first, so that no square overflows
	}
	floats.Scale(1/math.Sqrt(floats.Dot(values, values)), values)
	return true
}
