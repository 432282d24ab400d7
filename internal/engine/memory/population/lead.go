package population

import (
	"math"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

const (
	// priorLeans of the size that independent noise gives steady a small sample.
	priorLeans = 3
	// Over fewLeans, noise alone often gives twice the variance that it does on average.
	fewLeans = 8
)

// comparison sets a probe and its best code against each sampled code.
type comparison struct {
	// correlation is that of the probe and the best code. For a probe of
	// confidences, each position counts by its confidence.
	correlation float64
	// blankCorrelation is the same for a pattern that is one value throughout.
	blankCorrelation float64
	// cosineDistance is their distance as a search gives it.
	cosineDistance float64
	// positions is how many equally telling positions the probe is worth.
	positions float64
	grain     float64
	// stored says that the probe is a stored code, and so may be in the sample.
	stored bool

	size  int
	codes [maxSample]rival
}

// rival is one sampled code in a comparison.
type rival struct {
	distance float32 // from the best code
	visible  float32 // the same, over what the probe knows
	margin   float32 // by which the probe correlates better with the best code
}

// grainOf returns the least distance that means anything: half a bit's worth,
// or the rounding of float32. It keeps an exact fit from being infinitely sure,
// and makes the lean 1 towards a code that the probe cannot tell from the best.
func grainOf(shape pattern.Shape, positions float64) float64 {
	if shape.Kind == pattern.Binary {
		return 1 / positions
	}
	return sameCode
}

// leaning sums up a probe's leans.
type leaning struct {
	mean, variance float64
	// noiseShare is how much of the variance independent noise would explain.
	noiseShare float64
}

// lead returns the reciprocal of the leans' spread, less a share of the noise in it.
func (l leaning) lead(noiseDiscount float64) float64 {
	return max(0, 1-l.mean) / math.Sqrt(l.variance*(1-noiseDiscount*l.noiseShare))
}

// leaning passes over the best code's near-duplicates. It uses the comparison up.
func (c *comparison) leaning(duplicateDistance float64) leaning {
	r, grain := float32(c.correlation), float32(c.grain)
	var sum, noise float32
	rivals := c.codes[:0]
	for _, code := range c.codes[:c.size] {
		isProbe := c.stored && r-code.margin >= 1-10*sameCode
		if isProbe || code.distance <= float32(duplicateDistance) {
			continue
		}
		scale := 1 / (r*code.visible + grain)
		code.margin = 1 - code.margin*scale // now the lean
		sum += code.margin
		noise += code.visible * (2 - code.visible) * scale * scale
		rivals = append(rivals, code)
	}
	count := float64(len(rivals) + priorLeans)
	mean := sum / float32(count)

	// The fourth power picks out the few neighbours that a stranger leans towards.
	var squares, fourths float64
	for _, code := range rivals {
		deviation := float64(code.margin - mean)
		squares += deviation * deviation
		fourths += (deviation * deviation) * (deviation * deviation)
	}

	// Independent noise would give each lean a variance, and a fair code's is prior.
	perPosition := (max(0, 1-c.correlation*c.correlation) + c.grain) / c.positions
	prior := perPosition / (c.correlation * c.correlation)
	ofNoise := perPosition*float64(noise) + priorLeans*prior
	allowance := 1 + fewLeans/count
	return leaning{
		mean:       float64(mean),
		variance:   math.Sqrt((fourths + priorLeans*prior*prior) / count),
		noiseShare: min(1, allowance*ofNoise/(squares+priorLeans*prior)),
	}
}
