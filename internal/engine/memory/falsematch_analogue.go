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
	chance             float64 // the tightest bound so far, for one try
}

const (
	// fewValues is the size of a network whose codes are quick to read one by one.
	fewValues = 1 << 14
	// nearlyAllSigns is the correlation from which most codes could not fit with
	// any signs, so that reading them beats knowing only their variances.
	nearlyAllSigns = 0.7
)

func newAnalogueFit(f fit) *analogueFit {
	return &analogueFit{
		codes:       f.codes,
		probe:       f.probe,
		magnitudes:  unitMagnitudes(f.probe.Values),
		correlation: f.leastCorrelation(),
		limit:       f.limitOfEachTry(),
		chance:      1,
	}
}

func (f *analogueFit) small() bool { return f.codes.Len()*len(f.magnitudes) <= fewValues }

// enough returns a bound that is not worth tightening. In a big network, that is any which passes.
func (f *analogueFit) enough() float64 {
	if f.small() {
		return min(tightEnough, f.limit)
	}
	return min(defaultMaxFalseMatch, f.limit)
}

// boundChances tries ever slower bounds. Those that read the codes do so for all the fits at once.
func boundChances(ctx context.Context, fits []*analogueFit) error {
	var needVariances, needCodes []*analogueFit
	for _, f := range fits {
		if f.correlation <= 0 {
			continue
		}
		f.chance = min(1, f.allAtOnce())
		if f.chance > f.enough() && !f.small() {
			f.chance = min(f.chance, f.nearCopy())
		}
		switch {
		case f.chance <= f.enough():
		case f.small():
			needCodes = append(needCodes, f)
		default:
			needVariances = append(needVariances, f)
		}
	}
	chances, err := byVariances(ctx, needVariances)
	if err != nil {
		return err
	}
	for i, f := range needVariances {
		f.chance = min(f.chance, f.finished(chances[i]))
		if f.chance > f.limit && f.correlation >= nearlyAllSigns {
			needCodes = append(needCodes, f)
		}
	}
	chances, err = codeByCode(ctx, needCodes)
	for i, f := range needCodes {
		f.chance = f.finished(chances[i])
	}
	return err
}

// finished returns a sum of chances, or 1 if it was left unfinished.
func (f *analogueFit) finished(sum float64) float64 {
	if sum > f.limit {
		return 1
	}
	return sum
}

// allAtOnce gives each code the greatest variance Σₜ (pₜ·sᵢₜ)² that a code as
// peaked as it could have.
func (f *analogueFit) allAtOnce() float64 {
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
func (f *analogueFit) nearCopy() float64 {
	if f.correlation < nearlyAllSigns {
		return 1
	}
	squares := floats.MulTo(make([]float64, len(f.magnitudes)), f.magnitudes, f.magnitudes)
	return float64(f.codes.Len()) * chernoffTail(squares, 2*f.correlation*f.correlation-1, 0)
}
