package sensor

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/simd"
)

// backgroundBytes bounds the memory of the frames that are kept of a counter-example.
const backgroundBytes = 8 << 20

// FrontEnd makes frames of the input from one sensor. It never changes.
type FrontEnd struct {
	Tuning *aligner.Tuning
	layout

	// A feature is taken less its centre, times its scale.
	centres, scales []float64
	whitening       [][][]float32 // for each block, the rows of a lower triangular matrix, if there is one
	// The motion of a frame is the length of its first features, each taken less its rest and times its gain.
	rests, gains []float64
	still        float64 // the motion up to which a frame is wholly a pause
	usual        float64 // the length of a word in seconds
}

// embed sets v to the vector for some features.
func (f *FrontEnd) embed(v []float32, features []float64) {
	clear(v)
	at := 0
	for b, block := range f.blocks {
		if block.weight == 0 {
			continue
		}
		// A constant beside the features makes their direction say how big they are too.
		part := v[at : at+f.width+1]
		f.standardise(part[:f.width], b, features)
		part[f.width] = float32(block.softness)
		aligner.Scale(part, float32(math.Sqrt(block.weight))/aligner.Norm(part))
		at += f.width + 1
	}
}

// standardise sets dst to a block of some features, centred, scaled and whitened.
func (f *FrontEnd) standardise(dst []float32, b int, features []float64) {
	for i := range dst {
		k := b*f.width + i
		dst[i] = float32(min(max((features[k]-f.centres[k])*f.scales[k], -strongest), strongest))
	}
	if f.whitening == nil {
		return
	}
	// The matrix is triangular, so this can work in place from the end.
	for i, row := range slices.Backward(f.whitening[b]) {
		dst[i] = simd.Dot(row, dst[:len(row)])
	}
}

// framer makes the frames of one clip or stream, in order.
type framer struct {
	*FrontEnd
	vector     []float32
	background float64 // follows the square of the motion where that is low, in units of a pause's
}

func (f *framer) describe(start float64, features []float64) aligner.Frame {
	const fullMotion = 2.5 // times that of a pause
	f.embed(f.vector, features)
	motion := f.motion(features) / f.still
	if f.kind == &eventKind {
		motion = f.aboveBackground(motion)
	}
	activity := min(max((motion-1)/(fullMotion-1), 0), 1)
	frame := aligner.Frame{Start: start}
	frame.Views[aligner.Main] = f.Tuning.Describe(f.vector, 1, float32(activity), aligner.UsualConfidence)
	return frame
}

// aboveBackground takes off the motion of chance events, which a stream may have where its examples had none.
// The background rises over several words and falls within one, so that words themselves hardly raise it.
func (f *framer) aboveBackground(motion float64) float64 {
	const riseFrames, fallFrames, margin, most = 64, 12, 5, 3.5
	if energy := motion * motion; energy > f.background {
		f.background += (min(energy, 2*f.background+0.5, most) - f.background) / riseFrames
	} else {
		f.background += (energy - f.background) / fallFrames
	}
	return math.Sqrt(max(0, motion*motion-margin*max(0, f.background-0.5)))
}

func (f *FrontEnd) motion(features []float64) float64 {
	var sum float64
	for i, gain := range f.gains {
		x := (features[i] - f.rests[i]) * gain
		sum += x * x
	}
	return math.Sqrt(sum)
}

// appendTo returns a sink that appends frames.
func (f *FrontEnd) appendTo(frames *[]aligner.Frame) sink {
	framer := &framer{FrontEnd: f, vector: make([]float32, f.Tuning.VectorLength())}
	return func(start float64, features []float64) { *frames = append(*frames, framer.describe(start, features)) }
}

// Frames returns those of a whole clip.
func (f *FrontEnd) Frames(c Clip) []aligner.Frame {
	frames := make([]aligner.Frame, 0, min(c.frames(&f.layout), usualExampleFrames))
	c.filter(&f.layout, always, f.appendTo(&frames))
	return frames
}

// FramesBytes bounds the memory that Frames takes.
func (f *FrontEnd) FramesBytes(c Clip) int { return 2 * c.frames(&f.layout) * f.frameBytes() }

func (f *FrontEnd) frameBytes() int { return aligner.FrameBytes(1, f.Tuning.VectorLength()) }

// Example returns the frames of the word in a clip.
func (f *FrontEnd) Example(id string, c Clip) *aligner.Example {
	if c.Word().Length()/f.step > aligner.LongestExample {
		return f.Tuning.NewExample(id, aligner.Main, nil)
	}
	t := wordOf(c, &f.layout)
	// Only now is it known what a pause is. One frame of it stays at each end.
	still := func(i int) bool { return max(f.motion(t.rows[i]), f.motion(t.rows[i+1])) < f.still }
	for t.last-t.first > aligner.ShortestExample && still(t.first) {
		t.first++
	}
	for t.last-t.first > aligner.ShortestExample && still(t.last-2) {
		t.last--
	}
	return f.example(id, t)
}

func (f *FrontEnd) example(id string, t table) *aligner.Example {
	frames := make([]aligner.Frame, 0, t.last-t.first)
	use := f.appendTo(&frames)
	for i := t.first; i < t.last; i++ {
		use(t.starts[i], t.rows[i])
	}
	return f.Tuning.NewExample(id, aligner.Main, frames)
}

// CounterExample makes a rival of a clip that holds something about as long as a word, and a background of any other.
func (f *FrontEnd) CounterExample(id string, c Clip) *aligner.Example {
	if c.Word().Length() <= longestRival*f.usual {
		e := f.Example(id, c)
		e.Rival = !e.Empty()
		return e
	}
	var frames []aligner.Frame
	keep := f.appendTo(&frames)
	c.filter(&f.layout, always, func(start float64, features []float64) {
		if len(frames)*f.frameBytes() < backgroundBytes {
			keep(start, features)
		}
	})
	e := f.Tuning.NewExample(id, aligner.Main, frames)
	e.Background = true
	return e
}

// usualExampleFrames is more than an example usually has.
const usualExampleFrames = 128

// derivedBytes estimates the memory of what is derived from a clip that has at most
// so many frames, and so many features in each. The step is not known until the vocabulary is.
func derivedBytes(counter bool, frames, features int) int {
	word := min(frames, usualExampleFrames)
	bytes := word*aligner.FrameBytes(1, features) + aligner.TemplateBytes(word, features)
	if counter {
		bytes += min(frames*aligner.FrameBytes(1, features), backgroundBytes)
	}
	return bytes
}

// table holds the features of some frames.
type table struct {
	starts      []float64
	rows        [][]float64
	first, last int // of the word, if it is an example's
}

func tabulate(c Clip, l *layout, within hypothesis.Span) (t table) {
	c.filter(l, within, func(start float64, features []float64) {
		t.starts = append(t.starts, start)
		t.rows = append(t.rows, slices.Clone(features))
	})
	return t
}

// wordOf returns the features of the word in a clip, and of some of what surrounds it.
func wordOf(c Clip, l *layout) table {
	word := c.Word()
	around := word.Length()/2 + 3*swingFrames*l.step
	t := tabulate(c, l, hypothesis.Span{Start: word.Start - around, End: word.End + around})
	t.first, _ = slices.BinarySearch(t.starts, word.Start-(l.kind.margin+0.75)*l.step)
	t.last, _ = slices.BinarySearch(t.starts, word.End+(l.kind.margin-0.25)*l.step)
	t.last = min(max(t.last, t.first+aligner.ShortestExample), len(t.rows))
	t.first = max(min(t.first, t.last-aligner.ShortestExample), 0)
	return t
}

func (t *table) column(i int) []float64 {
	column := make([]float64, len(t.rows))
	for r, row := range t.rows {
		column[r] = row[i]
	}
	return column
}
