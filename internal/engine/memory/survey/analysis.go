package survey

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
	"github.com/engram/engram/internal/fault"
)

// Analysis says how well a network's codes are set apart. A figure that needs
// more codes than there are, or binary ones, is nil.
type Analysis struct {
	Count int `json:"count"`
	// Load is M/N.
	Load float64 `json:"load"`
	// ProcessingGainDB is 10·log10(N/M): the noise that one pass removes if the
	// codes are orthogonal (section 4.4).
	ProcessingGainDB *float64 `json:"processing_gain_db"`
	Orthogonal       bool     `json:"orthogonal"`
	// Exact is false if only Sampled of the codes were compared with all the
	// others. Then a closer pair may exist, and every figure but the first three
	// is an estimate.
	Exact   bool `json:"exact"`
	Sampled int  `json:"sampled"`
	// ClosestPair holds the ids of the two codes that correlate best.
	ClosestPair *[2]string `json:"closest_pair"`
	MinDistance *int       `json:"min_distance"`
	// CorrectableBits is the most flips that leave every code nearest to itself.
	CorrectableBits  *int              `json:"correctable_bits"`
	CrossCorrelation *CrossCorrelation `json:"cross_correlation"`
	Skew             *Skew             `json:"skew"`
}

// CrossCorrelation sums up the correlations between different codes.
type CrossCorrelation struct {
	Max  float64 `json:"max"`
	Mean float64 `json:"mean"`
	// RMS is taken over a sample of at most 256 codes. Random codes have 1/√N.
	RMS float64 `json:"rms"`
}

// Skew says how far the codes are from fair coin tosses. A position's bias is
// the magnitude of its mean sign: 0 if it is balanced, 1 if it never changes.
type Skew struct {
	// Ones is the share of all positions that are above 0.
	Ones     float64 `json:"ones"`
	MeanBias float64 `json:"mean_bias"`
	MaxBias  float64 `json:"max_bias"`
}

// Work is counted in bits compared.
const (
	// analysisWork bounds the comparisons of one analysis.
	analysisWork = 1 << 42
	// valueBits is how many bits cost as much to compare as one analogue value.
	valueBits = 64
	// bitsPerNanosecond is about how fast one core compares.
	bitsPerNanosecond = 1 << 10
	// leastLength is the length below which a code is no cheaper to search for.
	leastLength = 256
	// leastSample is how many codes are compared with all the others, however much work that is.
	leastSample = 16
	// summedPositions bounds the pass that adds up the sampled codes.
	summedPositions = 1 << 28
	// rmsSample is how many codes the RMS correlation is taken over.
	rmsSample = 256
)

// negligibleCorrelation and negligibleSum are how far one correlation, and the sum
// of them all, may be from 0 through rounding alone.
const (
	negligibleCorrelation = 1e-9
	negligibleSum         = 1e-5
)

// The estimates of cost allow these times, beside that of the search itself.
const (
	timePerStoredCode     = 50 * time.Nanosecond // to draw the sample
	timePerSummedPosition = 20 * time.Nanosecond
	timePerNoisyPosition  = 10 * time.Nanosecond
)

// sampleSize returns how many codes there is time to compare with all the
// others, and the work that each takes.
func sampleSize(codes *bank.Snapshot) (size, each int) {
	shape := codes.Shape()
	each = max(1, codes.Len()) * max(shape.Length, leastLength)
	if shape.Kind == pattern.Analogue {
		each *= valueBits
	}
	affordable := min(analysisWork/each, summedPositions/shape.Length)
	return min(codes.Len(), max(leastSample, affordable)), each
}

// AnalysisCost is a rough guess at the time that Analyse takes on one core.
func AnalysisCost(codes *bank.Snapshot) time.Duration {
	size, each := sampleSize(codes)
	perSampled := time.Duration(each/bitsPerNanosecond) + time.Duration(codes.Shape().Length)*timePerSummedPosition
	return time.Duration(size)*perSampled + time.Duration(codes.Len())*timePerStoredCode
}

// Analyse measures how well the codes are set apart. It takes a few seconds at
// most, and so is exact only up to some size.
func Analyse(ctx context.Context, codes *bank.Snapshot) (Analysis, error) {
	if name := codes.Shape().Measure; name != pattern.Correlation {
		return Analysis{}, fault.Invalidf("the analysis is of correlations, and this network's measure is %s; /pairs finds its near codes", name)
	}
	size, _ := sampleSize(codes)
	return analyse(ctx, codes, size)
}

func analyse(ctx context.Context, codes *bank.Snapshot, size int) (Analysis, error) {
	count := codes.Len()
	shape := codes.Shape()
	a := Analysis{
		Count:      count,
		Load:       float64(count) / float64(shape.Length),
		Orthogonal: true,
		Exact:      size == count,
		Sampled:    size,
	}
	if count == 0 {
		return a, nil
	}
	a.ProcessingGainDB = new(10 * math.Log10(float64(shape.Length)/float64(count)))
	if err := reserve(ctx, size, min(size, groupSize(shape.Length)), shape); err != nil {
		return a, err
	}
	ids, err := sample(ctx, codes, size, 0)
	if err != nil {
		return a, err
	}

	sums := newSums(shape.Length)
	closest := closestPair{correlation: math.Inf(-1)}
	for group := range slices.Chunk(ids, groupSize(shape.Length)) {
		probes := probesOf(codes, group)
		for _, probe := range probes {
			sums.add(probe)
		}
		if err := closest.improve(ctx, codes, group, probes); err != nil {
			return a, err
		}
	}
	a.Skew = sums.skew()
	if count == 1 {
		return a, nil
	}

	a.ClosestPair = &closest.ids
	if shape.Kind == pattern.Binary {
		a.MinDistance = &closest.distance
		a.CorrectableBits = new(max(0, closest.distance-1) / 2)
	}
	few := probesOf(codes, ids[:min(size, rmsSample, groupSize(shape.Length))])
	a.CrossCorrelation = &CrossCorrelation{
		Max:  closest.correlation,
		Mean: sums.meanCorrelation(),
		RMS:  rmsCorrelation(few, shape.Length),
	}
	// If no correlation is above 0 and they add up to 0, then all are 0.
	pairs := float64(size) * float64(size-1)
	sum := a.CrossCorrelation.Mean * pairs
	a.Orthogonal = count <= shape.Length && closest.correlation < negligibleCorrelation && sum > -negligibleSum
	if a.Orthogonal {
		a.CrossCorrelation = &CrossCorrelation{}
	}
	return a, nil
}

func probesOf(codes *bank.Snapshot, ids []string) []pattern.Probe {
	probes := make([]pattern.Probe, len(ids))
	for i, id := range ids {
		code, _ := codes.Get(id)
		probes[i] = asProbe(code)
	}
	return probes
}

// closestPair holds the closest two codes so far. Of equally close pairs it holds the first by id.
type closestPair struct {
	ids         [2]string
	correlation float64
	distance    int
}

// improve looks for a closer pair that has one of the given codes in it.
func (p *closestPair) improve(ctx context.Context, codes *bank.Snapshot, ids []string, probes []pattern.Probe) error {
	query := search.Query{TopK: 2} // one of which may be the code itself
	if p.correlation > -1 {
		query.MinScore = &p.correlation
	}
	found, err := search.Search(ctx, codes, probes, query)
	for i, hits := range found {
		for _, hit := range hits {
			both := [2]string{min(ids[i], hit.ID), max(ids[i], hit.ID)}
			closer := hit.Correlation > p.correlation ||
				hit.Correlation == p.correlation && slices.Compare(both[:], p.ids[:]) < 0
			if closer && both[0] != both[1] {
				*p = closestPair{ids: both, correlation: hit.Correlation, distance: hit.Distance}
			}
		}
	}
	return err
}
