package memory

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// analogueFit is the case in which each code has a chance of its own: at unit
// norms, the sum that must reach correlation is Σₜ ±|pₜ·sᵢₜ|.
type analogueFit struct {
	codes              *bank.Snapshot
	probe              pattern.Probe
	magnitudes         []float64 // of the probe, at unit norm
	correlation, limit float64
}

const (
	// fewValues is the size of a network whose codes are quick to read one by one.
	fewValues = 1 << 14
	// nearlyAllSigns is the correlation from which most codes could not fit with
	// any signs, so that reading them beats knowing only their variances.
	nearlyAllSigns = 0.7
)

// chance tries ever slower bounds. In a big network it stops as soon as the probe
// has passed.
func (f analogueFit) chance(ctx context.Context) (float64, error) {
	small := f.codes.Len()*len(f.magnitudes) <= fewValues
	enough := min(defaultMaxFalseMatch, f.limit)
	if small {
		enough = min(tightEnough, f.limit)
	}
	chance := min(1, f.allAtOnce())
	if chance <= enough {
		return chance, nil
	}
	if !small {
		chance = min(chance, f.nearCopy())
		if chance <= enough {
			return chance, nil
		}
		chance = min(chance, f.byVariances(ctx))
		if chance <= f.limit || f.correlation < nearlyAllSigns {
			return chance, ctx.Err()
		}
	}
	return f.codeByCode(ctx, enough)
}

// allAtOnce gives each code the greatest variance Σₜ (pₜ·sᵢₜ)² that a code as
// peaked as it could have.
func (f analogueFit) allAtOnce() float64 {
	greatest := pattern.Peak(f.magnitudes)
	count := float64(f.codes.Len())
	if f.probe.Known != nil { // a code's norm over the known positions could be anything
		return count * gaussianTail(f.correlation/greatest)
	}
	var peakedness, worst, total float64
	for _, m := range f.magnitudes {
		peakedness += m * m * m * m
	}
	for theirs, codes := range f.codes.Peakedness() {
		variance := min(greatest*greatest, math.Sqrt(peakedness*theirs)) // Cauchy-Schwarz
		chance := gaussianTail(f.correlation / math.Sqrt(variance))
		worst = max(worst, chance)
		total += float64(codes) * chance
	}
	return min(total, count*worst) // the groups also count codes that were filtered out
}

// nearCopy holds for any codes at all. Two choices of signs that both fit one
// code lie within twice the fit's angle of each other, and their correlation is
// Σₜ ±pₜ².
func (f analogueFit) nearCopy() float64 {
	if f.correlation < nearlyAllSigns {
		return 1
	}
	squares := floats.MulTo(make([]float64, len(f.magnitudes)), f.magnitudes, f.magnitudes)
	return float64(f.codes.Len()) * chernoffTail(squares, 2*f.correlation*f.correlation-1, 0)
}

// byVariances rounds each code's variance up to one of a few, so that a tail
// is worked out once for each of those. A bin is a float32's leading bits.
func (f analogueFit) byVariances(ctx context.Context) float64 {
	const shift, octaves = 19, 24 // 16 bins an octave, down from 2
	var tails [octaves << (23 - shift)]float64
	first := int(math.Float32bits(2)>>shift) - len(tails)
	total := 0.0
	for variances := range f.codes.Variances(f.probe) {
		for _, variance := range variances {
			bin := min(max(0, int(math.Float32bits(variance)>>shift)-first), len(tails)-1)
			if tails[bin] == 0 {
				top := math.Float32frombits(uint32(first+bin+1) << shift)
				tails[bin] = gaussianTail(f.correlation / math.Sqrt(float64(top)))
			}
			total += tails[bin]
		}
		if total > f.limit || ctx.Err() != nil {
			return 1
		}
	}
	return total
}

// codeByCode adds up the chance of each code that some signs could fit so well.
func (f analogueFit) codeByCode(ctx context.Context, enough float64) (float64, error) {
	total := 0.0
	known := make([]float64, len(f.magnitudes))
	terms := make([]float64, len(f.magnitudes))
	for t := range known {
		if f.probe.IsKnown(t) {
			known[t] = 1
		}
	}
	// If every code had this chance, the total would still be a sliver of what is enough.
	negligible := enough / 1000 / float64(f.codes.Len())
	for code := range f.codes.InReach(f.probe, f.correlation) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if f.outOfReach(code, known) || !toUnitMagnitudes(floats.MulTo(terms, code, known)) {
			continue
		}
		floats.Mul(terms, f.magnitudes)
		chance := gaussianTail(f.correlation / math.Sqrt(floats.Dot(terms, terms)))
		if chance > negligible {
			chance = min(chance, chernoffTail(terms, f.correlation, negligible))
		}
		total += chance
		if total > f.limit {
			return 1, nil
		}
	}
	return total, nil
}

// outOfReach reports that no signs at all would fit a code well enough.
func (f analogueFit) outOfReach(code, known []float64) bool {
	var best, power float64
	for t, value := range code {
		value = math.Abs(value) * known[t]
		best += value * f.magnitudes[t]
		power += value * value
	}
	safe := 1e-200 < power && power < 1e200 // from underflow and overflow
	return safe && best < f.correlation*math.Sqrt(power)
}
