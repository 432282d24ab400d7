package memory

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// tightEnough is a bound so small that it is not worth the time to tighten,
// unless the caller's limit is smaller still.
const tightEnough = 1e-9

// randomSignsChance bounds the chance that the probe, with its signs drawn
// at random, would correlate with some code as well as it does with best. It
// is the union bound: the sum over the codes of each one's chance, which holds
// however alike they are. A result above limit may be any number above it.
func randomSignsChance(
	ctx context.Context, codes *bank.Snapshot, probe pattern.Probe, best bank.Hit, limit float64,
) (float64, error) {
	count := float64(codes.Len())
	shape := codes.Shape()
	known := probe.KnownCount(shape.Length)
	correlation := best.Correlation - bank.Resolution
	switch {
	case correlation <= 0:
		return 1, nil
	case shape.Kind == pattern.Analogue:
		return analogueFit{codes, probe, unitMagnitudes(probe.Values), correlation, limit}.chance(ctx)
	case probe.Values == nil || bank.WeighTheSame(probe.Values):
		return min(1, count*binomialTail(known, best.Distance)), nil
	}

	// A binary code only changes the signs, so every code has the same chance.
	deviations := correlation * math.Sqrt(float64(known))
	chance := gaussianTail(deviations)
	if count*chance > min(tightEnough, limit) {
		chance = min(chance, chernoffTail(unitMagnitudes(probe.Values), deviations, 0))
	}
	return min(1, count*chance), nil
}

func unitMagnitudes(values []float64) []float64 {
	magnitudes := append([]float64(nil), values...)
	toUnitMagnitudes(magnitudes)
	return magnitudes
}

// toUnitMagnitudes drops the signs and scales to a norm of 1, unless all is 0.
func toUnitMagnitudes(values []float64) bool {
	size := pattern.Peak(values)
	if size == 0 {
		return false
	}
	for t, value := range values {
		values[t] = math.Abs(value) / size // first, so that no square overflows
	}
	floats.Scale(1/math.Sqrt(floats.Dot(values, values)), values)
	return true
}
