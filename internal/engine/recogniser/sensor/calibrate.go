package sensor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/simd"
)

// Calibrate needs no more than so many words, and so many examples of each.
const (
	CalibrationWords    = 20
	CalibrationExamples = 3
)

// calibration holds the examples that a front end is made from.
type calibration struct {
	tables []table
	words  []int // that each table teaches
	inside table // the frames of all the words
}

// Calibrate returns the front end that suits the examples of some words. There must be one, and none may be empty.
func Calibrate(words [][]Clip) *FrontEnd {
	clips := slices.Concat(words...)
	f := &FrontEnd{layout: clips[0].layout(clips)}
	var c calibration
	var lengths []float64
	for word, examples := range words {
		for _, clip := range examples {
			t := wordOf(clip, &f.layout)
			c.tables = append(c.tables, t)
			c.words = append(c.words, word)
			c.inside.rows = append(c.inside.rows, t.rows[t.first:t.last]...)
			lengths = append(lengths, float64(t.last-t.first)*f.step)
		}
	}
	f.usual = quantile(lengths, 0.5)
	if f.kind == &sampleKind {
		c.scaleSamples(f)
	} else {
		c.scaleEvents(f)
	}
	c.findStillness(f)
	c.normalise(f)
	f.Tuning = f.tuning(0)
	if f.kind == &sampleKind {
		c.balance(f)
		f.Tuning = f.tuning(0)
	}
	if len(clips) > len(words) {
		c.whiten(f)
		c.normalise(f)
		f.Tuning = f.tuning(c.spread(f))
	}
	return f
}

// scaleEvents gives every channel the same scale.
func (c *calibration) scaleEvents(f *FrontEnd) {
	f.rests = make([]float64, f.width)
	f.gains = slices.Repeat([]float64{1}, f.width)
	f.centres = c.means(f)
	floats.Scale(1-f.rhythm, f.centres) // Like knocks would all be their mean.
	f.scales = slices.Repeat([]float64{1}, len(f.centres))
}

// scaleSamples makes every channel count alike, whatever its units, unless it holds mostly noise.
func (c *calibration) scaleSamples(f *FrontEnd) {
	f.centres = c.means(f)
	f.scales = make([]float64, len(f.centres))
	f.rests = make([]float64, 2*f.width)
	f.gains = make([]float64, 2*f.width)
	size := func(feature int) float64 {
		column := c.inside.column(feature)
		floats.AddConst(-f.centres[feature], column)
		return floats.Norm(column, 2) / math.Sqrt(float64(len(column)))
	}
	for channel := range f.width {
		rough := roughness*f.width + channel
		var all []float64
		for _, t := range c.tables {
			all = append(all, t.column(rough)...)
		}
		noise := quantile(all, noiseQuantile)
		f.rests[rough] = noise
		f.centres[rough] = noise
		f.gains[channel] = inverse(math.Hypot(math.Hypot(size(channel), roughMotion*size(rough)), noise))
		f.gains[rough] = roughMotion * f.gains[channel]
		for feature := channel; feature < len(f.scales); feature += f.width {
			f.scales[feature] = inverse(math.Hypot(size(feature), noise))
		}
	}
}

// inverse returns 1/x, or 0 for a feature that never varies.
func inverse(x float64) float64 {
	if x < 1e-150 {
		return 0
	}
	return 1 / x
}

// means returns the mean of each feature whose block is centred, and 0 for the others.
func (c *calibration) means(f *FrontEnd) []float64 {
	means := make([]float64, len(c.inside.rows[0]))
	for _, row := range c.inside.rows {
		floats.AddScaled(means, 1/float64(len(c.inside.rows)), row)
	}
	for b, block := range f.blocks {
		if !block.centred {
			clear(means[b*f.width:][:f.width])
		}
	}
	return means
}

// findStillness puts the level of a pause above what surrounds the words, and well below the faintest of them.
func (c *calibration) findStillness(f *FrontEnd) {
	const overSurroundings, ofUsualPeak, ofFaintPeak = 1.2, 0.15, 0.25
	var peaks []float64
	around := []float64{0}
	for _, t := range c.tables {
		motions := make([]float64, len(t.rows))
		for i, row := range t.rows {
			motions[i] = f.motion(row)
		}
		peaks = append(peaks, quantile(motions[t.first:t.last], 0.9))
		around = slices.Concat(around, motions[:t.first], motions[t.last:])
	}
	f.still = max(overSurroundings*quantile(around, 0.5), ofUsualPeak*quantile(peaks, 0.5))
	f.still = max(min(f.still, ofFaintPeak*quantile(peaks, 0.1)), 1e-9)
}

// normalise gives each block a usual length of 1 in the frames that are not a pause.
func (c *calibration) normalise(f *FrontEnd) {
	x := make([]float32, f.width)
	for b := range f.blocks {
		var sum, frames float64
		for _, row := range c.inside.rows {
			if f.motion(row) >= f.still {
				f.standardise(x, b, row)
				sum += float64(simd.Dot(x, x))
				frames++
			}
		}
		floats.Scale(inverse(math.Sqrt(sum/max(frames, 1))), f.scales[b*f.width:][:f.width])
	}
}

func (c *calibration) examples(f *FrontEnd) []*aligner.Example {
	examples := make([]*aligner.Example, len(c.tables))
	for i, t := range c.tables {
		examples[i] = f.example("", t)
	}
	return examples
}

// fellows calls use with each two examples of the same word.
func (c *calibration) fellows(use func(i, j int)) {
	for i, word := range c.words {
		for j := slices.Index(c.words, word); j < i; j++ {
			use(i, j)
		}
	}
}

// spread returns the usual distance between two examples of a word.
func (c *calibration) spread(f *FrontEnd) float64 {
	examples := c.examples(f)
	var distances []float64
	c.fellows(func(i, j int) { distances = append(distances, examples[i].Distance(examples[j])) })
	return stat.GeometricMean(distances, nil)
}

// stepFor returns the step that gives a word of the usual length so many frames, unless
// the longest would then have too many. It is 0 if no word has any length.
func stepFor(lengths []float64, frames float64) float64 {
	lengths = slices.DeleteFunc(slices.Clone(lengths), func(length float64) bool { return length == 0 })
	if len(lengths) == 0 {
		return 0
	}
	usual := math.Sqrt(quantile(lengths, 0.5)) * math.Sqrt(quantile(lengths, 0.1))
	return max(usual/frames, 2*slices.Max(lengths)/aligner.LongestExample, 1e-100)
}

// quantile returns the value below which a share of some values lie. There must be one.
func quantile(values []float64, share float64) float64 {
	return stat.Quantile(share, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

func square(x float64) float64 { return x * x }
