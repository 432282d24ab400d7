package memory

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
)

// The bounds here add up the chances of analogue codes. A sum that passes its
// fit's limit is left unfinished.

// byVariances gives each code the chance that its variance allows. Those of low variance,
// which are nearly all, share one chance that comes to a hundredth of what is enough.
func byVariances(ctx context.Context, fits []*analogueFit) ([]float64, error) {
	sums := make([]float64, len(fits))
	sweeps := make([]bank.Sweep[float32], len(fits))
	for i, f := range fits {
		count := float64(f.codes.Len())
		deviations := deviationsFor(f.enough() / 100 / count)
		sums[i] = count * gaussianTail(deviations)
		deviation := f.correlation / deviations
		tails := tailTable{correlation: f.correlation}
		sweeps[i] = bank.Sweep[float32]{
			Codes: f.codes,
			Probe: f.probe,
			Floor: deviation * deviation,
			Take: func(variances []float32) bool {
				sums[i] = tails.addTo(sums[i], variances)
				return sums[i] <= f.limit
			},
		}
	}
	return sums, bank.Variances(ctx, sweeps)
}

// A variance is rounded up to its float32's leading bits: 16 bins an octave, down from 2.
const (
	binShift = 19
	binCount = 24 << (23 - binShift)
)

// tailTable remembers the chance of one correlation at each bin of variances.
type tailTable struct {
	correlation float64
	tails       [binCount]float64
}

// addTo adds the chances one by one, so that the sum does not depend on how they were grouped.
func (t *tailTable) addTo(sum float64, variances []float32) float64 {
	first := int(math.Float32bits(2)>>binShift) - binCount
	for _, variance := range variances {
		bin := min(max(0, int(math.Float32bits(variance)>>binShift)-first), binCount-1)
		if t.tails[bin] == 0 {
			top := math.Float32frombits(uint32(first+bin+1) << binShift)
			t.tails[bin] = gaussianTail(t.correlation / math.Sqrt(float64(top)))
		}
		sum += t.tails[bin]
	}
	return sum
}

// codeByCode adds up the chance of each code that some signs could fit so well.
func codeByCode(ctx context.Context, fits []*analogueFit) ([]float64, error) {
	sums := make([]float64, len(fits))
	sweeps := make([]bank.Sweep[float64], len(fits))
	for i, f := range fits {
		reader := newCodeReader(f)
		sweeps[i] = bank.Sweep[float64]{
			Codes: f.codes,
			Probe: f.probe,
			Floor: f.correlation,
			Take: func(code []float64) bool {
				sums[i] += reader.chanceOf(code)
				return sums[i] <= f.limit
			},
		}
	}
	return sums, bank.InReach(ctx, sweeps)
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
