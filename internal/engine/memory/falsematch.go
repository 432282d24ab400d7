package memory

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
)

// tightEnough is a bound so small that it is not worth the time to tighten,
// unless the caller's limit is smaller still.
const tightEnough = 1e-9

// fit is a probe's hit, which chance may explain.
type fit struct {
	codes *bank.Snapshot // that the probe could have hit
	probe pattern.Probe
	hit   search.Hit
	code  bank.Code // the hit's
	tries float64   // the probes and shifts of which any could have fitted so well
	limit float64   // A chance above this may be given as any number above it.
}

// chanceOfKind estimates the chance that a thing of the kind that is stored would fit as well.
func (f fit) chanceOfKind() float64 {
	strangers := f.codes.Population()
	if strangers == nil {
		return 0
	}
	return min(1, f.tries*strangers.Chance(f.probe, f.code.Probe(), f.codes.Len()))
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
	for i, f := range fits {
		if f.code.Values != nil {
			chances[i] = min(1, f.tries*f.chanceAmongAnalogue())
		} else {
			chances[i] = min(1, f.tries*f.chanceAmongBinary())
		}
	}
	return chances, ctx.Err()
}

// chanceAmongAnalogue is that of one try. Among many codes, the best one's own chance stands for each.
func (f fit) chanceAmongAnalogue() float64 {
	const fewValues = 1 << 14
	if f.codes.Len()*len(f.code.Values) > fewValues {
		return float64(f.codes.Len()) * f.chanceOfCode(f.code.Values)
	}
	sum := 0.0
	for code := range f.codes.All() {
		sum += f.chanceOfCode(code.Values)
	}
	return sum
}

func (f fit) chanceOfCode(values []float64) float64 {
	terms := make([]float64, len(values))
	for t, value := range values {
		if f.probe.IsKnown(t) {
			terms[t] = value
		}
	}
	if f.leastCorrelation() <= 0 {
		return 1
	}
	if !toUnitMagnitudes(terms) {
		return 0
	}
	floats.Mul(terms, unitMagnitudes(f.probe.Values))
	count := float64(f.codes.Len())
	chance := gaussianTail(f.leastCorrelation() / math.Sqrt(floats.Dot(terms, terms)))
	if count*chance > min(tightEnough, f.limitOfEachTry()) {
		chance = min(chance, chernoffTail(terms, f.leastCorrelation(), 0))
	}
	return chance
}

// leastCorrelation allows for the rounding of the hit's.
func (f fit) leastCorrelation() float64 { return f.hit.Correlation - measure.Resolution }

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
	if f.probe.WeighTheSame() {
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
