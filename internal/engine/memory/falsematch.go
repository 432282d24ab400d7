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

// fit is a probe's hit, which chance may explain.
type fit struct {
	codes *bank.Snapshot // that the probe could have hit
	probe pattern.Probe
	hit   bank.Hit
	tries float64 // the probes and shifts of which any could have fitted so well
	limit float64 // A chance above this may be given as any number above it.
}

// chanceOfKind estimates the chance that a thing of the kind that is stored would fit as well.
func (f fit) chanceOfKind() float64 {
	strangers := f.codes.Population()
	if strangers == nil {
		return 0
	}
	return min(1, f.tries*strangers.Chance(f.probe, f.hit.Code().Probe(), f.codes.Len()))
}

// chanceOfSigns is chancesOfSigns for one fit.
func (f fit) chanceOfSigns(ctx context.Context) (float64, error) {
	chances, err := chancesOfSigns(ctx, []fit{f})
	return chances[0], err
}

// chancesOfSigns bounds, for each fit, the chance that its probe would correlate as well
// with some code if the signs were drawn at random. It is the union bound: the sum over
// the codes and the tries of each one's chance, which holds however alike they are.
func chancesOfSigns(ctx context.Context, fits []fit) ([]float64, error) {
	chances := make([]float64, len(fits))
	if len(fits) > 0 && fits[0].codes.Shape().Kind == pattern.Analogue {
		analogue := make([]*analogueFit, len(fits))
		for i, f := range fits {
			analogue[i] = newAnalogueFit(f)
		}
		err := boundChances(ctx, analogue)
		for i, f := range analogue {
			chances[i] = min(1, fits[i].tries*f.chance)
		}
		return chances, err
	}
	for i, f := range fits {
		chances[i] = min(1, f.tries*f.chanceAmongBinary())
	}
	return chances, nil
}

// leastCorrelation allows for the rounding of the hit's.
func (f fit) leastCorrelation() float64 { return f.hit.Correlation - bank.Resolution }

func (f fit) limitOfEachTry() float64 {
	if f.limit < 1 {
		return f.limit / f.tries
	}
	return f.limit
}

// chanceAmongBinary is that of one try. A binary code only changes the signs, so every code has the same.
func (f fit) chanceAmongBinary() float64 {
	if f.leastCorrelation() <= 0 {
		return 1
	}
	count := float64(f.codes.Len())
	known := f.probe.KnownCount(f.codes.Shape().Length)
	if f.probe.Values == nil || bank.WeighTheSame(f.probe.Values) {
		return count * binomialTail(known, f.hit.Distance)
	}
	deviations := f.leastCorrelation() * math.Sqrt(float64(known))
	chance := gaussianTail(deviations)
	if count*chance > min(tightEnough, f.limitOfEachTry()) {
		chance = min(chance, chernoffTail(unitMagnitudes(f.probe.Values), deviations, 0))
	}
	return count * chance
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
