package words

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/simd"
)

// Two frames whose vectors have the cosine c agree by ((c + bias) / (1 + bias))²,
// times their weights. A filter folds the bias and the weights into the vectors,
// so that this is the square of a dot product.
const (
	bias       = 0.25
	filterTaps = features.Dimensions + 1
)

// cutCredit is the agreement granted to frames that a recording may have lost,
// when it starts or stops at full loudness.
const cutCredit = 0.12

const frameStiffness = 0.15

// frameLengthTrust is below lengthTrust, as trimming or a cut changes a length too.
const frameLengthTrust = 0.5

// tempoCredit makes up for the slopes in a vector, which change with the tempo.
const tempoCredit = 0.08

// filter is a spoken word as the matched filter holds it.
type filter struct {
	frames  [][filterTaps]float32
	weights []float32
	cut     edges
}

func newFilter(s features.Sequence) filter {
	n := len(s.Vectors)
	credit := func(w float32) float32 { return cutCredit * min(1, w*w*w*w) }
	// The outermost frames are fades, so the ones next to them show a cut.
	f := filter{make([][filterTaps]float32, n), s.Weights, edges{credit(s.Weights[1]), credit(s.Weights[n-2])}}
	norm := math.Sqrt(float64(simd.Dot(s.Weights, s.Weights)))
	for t := range f.frames {
		scale := float32(math.Sqrt(float64(s.Weights[t]) / norm / (1 + bias)))
		for d, x := range &s.Vectors[t] {
			f.frames[t][d] = scale * x
		}
		f.frames[t][features.Dimensions] = scale * float32(math.Sqrt(bias))
	}
	return f
}

// signal is a filter laid out to be heard: a row for each tap.
type signal struct {
	simd.Rows
	weights []float32 // one for each frame
	cut     edges
}

func (f filter) signal() signal {
	s := signal{simd.NewRows(filterTaps, widthFor(len(f.frames))), f.weights, f.cut}
	for t := range f.frames {
		for d, x := range &f.frames[t] {
			s.Data[d*s.Stride+t] = x
		}
	}
	return s
}

// tune sets the filter that correlate uses.
func (a *aligner) tune(f filter) {
	a.filter.Reset()
	for t := range f.frames {
		a.filter.AddRow(f.frames[t][:])
	}
	a.filterCut = f.cut
}

// correlate returns how well the frames agree on the best chain, from 0 to 1.
func (a *aligner) correlate(heard signal) float64 {
	stretch := logStretch(a.filter.Len(), len(heard.weights))
	a.reset(frameWarping, frameStiffness, frameLengthTrust*stretch, a.filter.Len(), len(heard.weights))
	a.filter.Mix(a.spare, heard.Rows, heard.Stride)
	for j := range a.taught {
		simd.AddSquares(a.votes.Row(j)[lead:], a.spare.Row(j))
	}
	return min(1, a.chain(a.filterCut, heard.cut)*(1+tempoCredit*stretch*stretch))
}
