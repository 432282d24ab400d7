package population

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// The constants that set the model's tails. bench/verdict measures their effect.
const (
	// The chance falls as the lead to the power −1/γ. γ starts from leastGamma,
	// and grows with the codes' structure and crowding, and if trials are few.
	leastGamma        = 0.15
	gammaPerStructure = 0.045
	gammaPerCrowding  = 0.24
	gammaOfFewTrials  = 0.1
	fewTrials         = 8

	// usualLead stands in for priorTrials trials, which steady a small sample.
	usualLead   = 3
	priorTrials = 2

	// mostNoiseDiscount is the discount where no stranger looks like noise.
	mostNoiseDiscount = 0.9

	// pairFreedom is that of the Student's tail on the pairs' Fisher z.
	pairFreedom = 13
)

// Model describes the strangers to one set of codes. It never changes, so any
// number of goroutines may use it.
type Model struct {
	length int
	sample sample
	pairs  pairSummary
	// medianLead and gamma describe the leads that strangers have against the sample.
	medianLead, gamma float64
	// noiseDiscount is the share of independent noise that is not held against a
	// probe: where strangers differ in other ways, speckle is no sign of one.
	noiseDiscount float64
}

// Fit learns from up to [SampleSize] codes, each given as a complete probe. It
// returns nil if nothing sets them apart from codes whose signs are fair coins.
func Fit(shape pattern.Shape, codes []pattern.Probe) *Model {
	all := newSample(shape, codes)
	table := newDistanceTable(all).thinned(sameCode)
	pairs := summarise(table, shape)
	table = table.thinned(pairs.duplicateDistance)
	things := make([]pattern.Probe, len(table.members))
	for i, member := range table.members {
		things[i] = codes[member]
	}
	if looksFair(table, things, shape) {
		return nil
	}
	all.keep(table.members)
	m := &Model{length: shape.Length, sample: all, pairs: pairs}
	m.calibrate(table, grainOf(shape, float64(shape.Length)))
	return m
}

// calibrate tries each sampled code as a stranger to the others.
func (m *Model) calibrate(table distanceTable, grain float64) {
	size := len(table.members)
	leanings := make([]leaning, size)
	nearest, noiseShares := make([]float64, size), make([]float64, size)
	trial := comparison{positions: float64(m.length), grain: grain}
	for i := range size {
		table.trial(&trial, i)
		leanings[i] = trial.leaning(m.pairs.duplicateDistance)
		nearest[i] = 1 - trial.correlation
		noiseShares[i] = leanings[i].noiseShare
	}
	// This much of how strangers differ is unlike independent noise.
	structure := 1 - median(noiseShares)
	m.noiseDiscount = mostNoiseDiscount * (1 + structure) / 2
	leads := slices.Repeat([]float64{usualLead}, priorTrials)
	for _, l := range leanings {
		leads = append(leads, l.lead(m.noiseDiscount))
	}
	m.medianLead = median(leads)

	// Among n things in d dimensions the nearest is n^(1/d) times closer than
	// most, so this measures 1/d. The fewer the dimensions, the heavier the tail.
	crowding := math.Log(m.pairs.medianDistance/median(nearest)) / math.Log(float64(max(size, 3)))
	m.gamma = leastGamma + gammaPerStructure*structure + gammaPerCrowding*max(0, crowding)
	m.gamma += gammaOfFewTrials * (1 + structure) * fewTrials / float64(size+fewTrials)
}

var comparisons = sync.Pool{New: func() any { return new(comparison) }}

// Chance estimates the chance that a stranger would fit one of count codes as
// well as the probe fits best. It may be above 1.
func (m *Model) Chance(probe, best pattern.Probe, count int) float64 {
	c := comparisons.Get().(*comparison)
	defer comparisons.Put(c)
	m.sample.compare(c, probe, best)
	c.stored = probe.ID != ""
	// A probe that is more like a blank says nothing of this code in particular.
	if c.correlation <= 0 || c.blankCorrelation > c.correlation+c.grain {
		return 1
	}
	// Half of the trials passed the median, and each had the other codes to choose from.
	perCode := 0.5 / float64(m.sample.size()-1)
	lead := c.leaning(m.pairs.duplicateDistance).lead(m.noiseDiscount)
	perCode *= math.Pow(lead/m.medianLead, -1/m.gamma)
	if probe.Known == nil && c.cosineDistance <= m.pairs.duplicateDistance {
		deviations := (fisherZ(c.cosineDistance+c.grain) - m.pairs.medianZ) / m.pairs.spreadZ
		freedom := 1 / (1.0/pairFreedom + 1/float64(m.sample.size()))
		perCode = min(perCode, distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(deviations))
	}
	return float64(count) * perCode
}

// median sorts values, and returns the lower of the middle two if they are even.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}
