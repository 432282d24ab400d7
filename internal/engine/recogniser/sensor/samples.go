package sensor

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// The blocks of the features of samples.
const (
	slope     = iota // how fast a channel changes
	roughness        // how much it shakes about that slope, faster than frames can follow
	swing            // how far it is from where it has lately been
	level            // where it is
	sampleBlockCount
)

// Samples is a clip of rows of numbers.
type Samples struct {
	values   []float64
	channels int
	rate     float64
	word     func() hypothesis.Span
}

// NewSamples takes whole rows, one after another, and keeps them.
func NewSamples(values []float64, channels int, rate float64) *Samples {
	c := &Samples{values: values, channels: channels, rate: rate}
	c.word = sync.OnceValue(c.trim)
	return c
}

// All returns the values. The caller must not change them.
func (c *Samples) All() []float64 { return c.values }

// Whole returns the span of all the rows.
func (c *Samples) Whole() hypothesis.Span { return hypothesis.Span{End: float64(c.rows()) / c.rate} }

// Word implements Clip.
func (c *Samples) Word() hypothesis.Span { return c.word() }

// Empty implements Clip.
func (c *Samples) Empty() bool {
	return c.rows() < 2 || slices.Equal(c.values[c.channels:], c.values[:len(c.values)-c.channels])
}

// Bytes implements Clip.
func (c *Samples) Bytes(counter bool) int {
	return 8*len(c.values) + derivedBytes(counter, c.rows(), sampleBlockCount*c.channels)
}

// At returns a channel's value at a time, or at the nearer end of the clip. There must be a row.
func (c *Samples) At(channel int, time float64) float64 {
	return c.values[min(c.rowAt(time), c.rows()-1)*c.channels+channel]
}

func (c *Samples) rows() int { return len(c.values) / c.channels }

func (c *Samples) rowAt(time float64) int {
	return int(min(max(math.Round(time*c.rate), 0), float64(c.rows())))
}

func (c *Samples) layout(examples []Clip) layout {
	var lengths []float64
	for _, example := range examples {
		lengths = append(lengths, example.Word().Length())
	}
	return c.layoutNear(stepFor(lengths, sampleKind.frames))
}

// layoutNear returns the layout whose step is the whole number of rows that is nearest to some seconds.
func (c *Samples) layoutNear(seconds float64) layout {
	step := max(1, math.Round(seconds*c.rate)) / c.rate
	return layout{kind: &sampleKind, step: step, width: c.channels, blocks: sampleBlocks, stiffness: sampleStiffness}
}

func (c *Samples) filter(l *layout, span hypothesis.Span, use sink) {
	// Any span gets the frames that the whole clip would.
	first := c.rowAt(span.Start)
	first -= first % int(math.Round(l.step*c.rate))
	f := newSampleFilter(l, c.rate, first, use)
	f.add(c.values[first*c.channels : c.rowAt(span.End)*c.channels])
	f.flush()
}

func (c *Samples) frames(l *layout) int { return int(c.Whole().End/l.step) + reach }

// sampleFilter follows the shape of each channel.
type sampleFilter struct {
	*layout
	use    sink
	rate   float64
	stride int // the rows of a bin

	// A bin holds the mean of each channel, and then the mean squares. Both are taken from
	// the first row, so that a great offset costs no precision.
	origin, bin []float64
	window      window
	lately      []float64 // the running mean that a swing is measured from
	moments     []float64
	features    []float64

	first  int // the number of the first row
	filled int // rows in the open bin
	bins   int // that have been closed
}

func newSampleFilter(l *layout, rate float64, first int, use sink) *sampleFilter {
	return &sampleFilter{
		layout: l, use: use, rate: rate, first: first, stride: int(math.Round(l.step * rate)),
		bin: make([]float64, 2*l.width), moments: make([]float64, 2*l.width), window: newWindow(2 * l.width),
		features: make([]float64, sampleBlockCount*l.width),
	}
}

// add takes whole rows.
func (f *sampleFilter) add(values []float64) {
	for row := range slices.Chunk(values, f.width) {
		if f.origin == nil {
			f.origin = slices.Clone(row)
		}
		for c, x := range row {
			x -= f.origin[c]
			f.bin[c] += x
			f.bin[f.width+c] += x * x
		}
		f.filled++
		if f.filled == f.stride {
			f.close()
		}
	}
}

// flush gives the last frames, as if the last bin were held. The filter must not be used again.
func (f *sampleFilter) flush() {
	if f.filled > 0 {
		f.close()
	}
	if f.bins == 0 {
		return
	}
	for range reach {
		f.push(f.window[len(f.window)-1])
	}
}

func (f *sampleFilter) close() {
	floats.Scale(1/float64(f.filled), f.bin)
	if f.bins == 0 {
		// The first bin is taken to have been held until now.
		f.lately = slices.Clone(f.bin[:f.width])
		for range f.window {
			f.window.shift(f.bin)
		}
	}
	f.push(f.bin)
	clear(f.bin)
	f.filled = 0
}

func (f *sampleFilter) push(bin []float64) {
	f.window.shift(bin)
	f.bins++
	centre := f.bins - 1 - reach
	if centre < 0 {
		return
	}
	smoothing.apply(f.moments, &f.window)
	sloping.apply(f.features[:f.width], &f.window)
	for c, mean := range f.moments[:f.width] {
		rise := f.features[slope*f.width+c]
		f.lately[c] += (mean - f.lately[c]) / swingFrames
		f.features[roughness*f.width+c] = math.Sqrt(max(0, f.moments[f.width+c]-mean*mean-rise*rise))
		f.features[swing*f.width+c] = mean - f.lately[c]
		f.features[level*f.width+c] = mean + f.origin[c]
	}
	f.use(float64(f.first+centre*f.stride)/f.rate, f.features)
}
