package memory

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
)

// The bounds here add up the chances of analogue codes. A sum that passes its
// fit's limit is given up, and is then 1.

// byVariances gives each code the chance that its variance allows. Those of low variance,
// which are nearly all, share one chance that comes to a hundredth of what is enough.
func byVariances(ctx context.Context, fits []*analogueFit) ([]float64, error) {
	if len(fits) == 0 {
		return nil, nil
	}
	sums := make([]float64, len(fits))
	sweeps := make([]bank.Sweep, len(fits))
	tails := make([]tailTable, len(fits))
	for i, f := range fits {
		count := float64(f.codes.Len())
		deviations := deviationsFor(f.enough() / 100 / count)
		sums[i] = count * gaussianTail(deviations)
		sweeps[i] = bank.Sweep{Codes: f.codes, Probe: f.probe, Floor: math.Pow(f.correlation/deviations, 2)}
	}
	err := bank.Variances(ctx, sweeps, func(i int, variance float32) bool {
		return fits[i].add(&sums[i], tails[i].at(fits[i].correlation, variance))
	})
	return sums, err
}

// add adds to a sum of chances, and reports whether it is worth going on.
func (f *analogueFit) add(sum *float64, chance float64) bool {
	*sum += chance
	if *sum > f.limit {
		*sum = 1
		return false
	}
	return true
}

// A variance is rounded up to its float32's leading bits: 16 bins an octave, down from 2.
const (
	binShift = 19
	binCount = 24 << (23 - binShift)
)

// tailTable remembers the chance of one correlation at each bin of variances.
type tailTable [binCount]float64

func (t *tailTable) at(correlation float64, variance float32) float64 {
	first := int(math.Float32bits(2)>>binShift) - binCount
	bin := min(max(0, int(math.Float32bits(variance)>>binShift)-first), binCount-1)
	if t[bin] == 0 {
		top := math.Float32frombits(uint32(first+bin+1) << binShift)
		t[bin] = gaussianTail(correlation / math.Sqrt(float64(top)))
	}
	return t[bin]
}

// codeByCode adds up the chance of each code that some signs could fit so well.
func codeByCode(ctx context.Context, fits []*analogueFit) ([]float64, error) {
	if len(fits) == 0 {
		return nil, nil
	}
	sums := make([]float64, len(fits))
	sweeps := make([]bank.Sweep, len(fits))
	readers := make([]codeReader, len(fits))
	for i, f := range fits {
		sweeps[i] = bank.Sweep{Codes: f.codes, Probe: f.probe, Floor: f.correlation}
		readers[i] = newCodeReader(f)
	}
	err := bank.InReach(ctx, sweeps, func(i int, code []float64) bool {
		return fits[i].add(&sums[i], readers[i].chanceOf(code))
	})
	return sums, err
}

// codeReader bounds the chances of single codes for one fit.
type codeReader struct {
	*analogueFit
	known []float64 // 1 or 0 at each position
	terms []float64
	// If every code had this chance, the sum would still be a sliver of what is enough.
	negligible float64
}

func newCodeReader(f *analogueFit) codeReader {
	r := codeReader{
		analogueFit: f,
		known:       make([]float64, len(f.magnitudes)),
		terms:       make([]float64, len(f.magnitudes)),
		negligible:  f.enough() / 1000 / float64(f.codes.Len()),
	}
	for t := range r.known {
		if f.probe.IsKnown(t) {
			r.known[t] = 1
		}
	}
	return r
}

func (r *codeReader) chanceOf(code []float64) float64 {
	if r.outOfReach(code) || !toUnitMagnitudes(floats.MulTo(r.terms, code, r.known)) {
		return 0
	}
	floats.Mul(r.terms, r.magnitudes)
	chance := gaussianTail(r.correlation / math.Sqrt(floats.Dot(r.terms, r.terms)))
	if chance > r.negligible {
		chance = min(chance, chernoffTail(r.terms, r.correlation, r.negligible))
	}
	return chance
}

// outOfReach reports that no signs at all would fit a code well enough.
func (r *codeReader) outOfReach(code []float64) bool {
	var best, power float64
	for t, value := range code {
		value = math.Abs(value) * r.known[t]
		best += value * r.magnitudes[t]
		power += value * value
	}
	safe := 1e-200 < power && power < 1e200 // from underflow and overflow
	return safe && best < r.correlation*math.Sqrt(power)
}
