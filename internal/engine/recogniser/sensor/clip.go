package sensor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// Clip is an *Events or a *Samples. It never changes.
type Clip interface {
	// Word returns the part of the clip that is not rest or background.
	Word() hypothesis.Span
	// Empty reports whether nothing happens in the clip.
	Empty() bool
	// Bytes estimates the memory that the clip takes as an example of a word, or as a counter-example.
	Bytes(counter bool) int

	// layout returns how to make features of clips such as some examples, this among them.
	layout(examples []Clip) layout
	// filter passes on the features of each frame, for the input within a span.
	filter(l *layout, within hypothesis.Span, use sink)
	// frames bounds the number of frames that filter gives for the whole clip.
	frames(l *layout) int
}

// sink takes the start and the features of a frame. It may change them, and must not keep them.
type sink func(start float64, features []float64)

// always is the span of all time.
var always = hypothesis.Span{Start: math.Inf(-1), End: math.Inf(1)}

// layout says how input becomes features.
type layout struct {
	kind      *kind
	stiffness float64
	step      float64 // in seconds
	width     int     // of a bin, and of each block of features
	blocks    []block

	// These are for events.
	unit   float64 // the usual strength
	rhythm float64 // how much of a word lies in the spacing of its events alone, from 0 to 1
	pause  int     // the frames without input that end an utterance
}

// block is one kind of feature, for every channel.
type block struct {
	weight   float64 // in the vector, beside the other blocks
	softness float64 // the size, beside the usual one, below which the block's direction fades
	centred  bool    // whether the mean is taken off
}

// reach is the number of bins on each side that a frame's features depend on.
const reach = 4

// window holds the bins round a frame, oldest first.
type window [2*reach + 1][]float64

func newWindow(width int) (w window) {
	for i := range w {
		w[i] = make([]float64, width)
	}
	return w
}

// shift drops the oldest bin for a copy of another.
func (w *window) shift(bin []float64) {
	oldest := w[0]
	copy(w[:], w[1:])
	copy(oldest, bin)
	w[len(w)-1] = oldest
}

// kernel weighs the bins of a window.
type kernel [len(window{})]float64

// gaussian returns a kernel that smooths over so many bins, and one that gives the slope of its result.
func gaussian(sigma float64) (smooth, slope kernel) {
	var total, moment float64
	for i := range smooth {
		x := float64(i - reach)
		smooth[i] = math.Exp(-x * x / (2 * sigma * sigma))
		total += smooth[i]
		moment += smooth[i] * x * x
	}
	for i := range smooth {
		// This is the slope times the kernel's width, so that its square is a share of the window's variance.
		slope[i] = smooth[i] * float64(i-reach) / math.Sqrt(moment*total)
		smooth[i] /= total
	}
	return smooth, slope
}

// apply sets dst to the weighted sum of the first columns of a window's bins.
func (k *kernel) apply(dst []float64, w *window) {
	clear(dst)
	for i, weight := range k {
		floats.AddScaled(dst, weight, w[i][:len(dst)])
	}
}
