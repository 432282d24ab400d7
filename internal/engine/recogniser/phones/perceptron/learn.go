package perceptron

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	smoothing   = 0.1 // of a label's probability, shared among all classes
	momentum    = 0.9
	memory      = 0.99 // of the squared gradients
	weightDecay = 0.02
)

// Learner teaches a net to classify, by Adam on the cross-entropy.
type Learner struct {
	Net            *Net
	means, squares *Net // running averages of the gradients
	pass           Pass

	errors, earlier, gradient, transposed simd.Rows
}

// NewLearner starts from random weights.
func NewLearner(shapes []Shape, random *rand.Rand) *Learner {
	net := newNet(shapes)
	for _, l := range net.layers {
		for i := range l.Inputs * l.Outputs {
			l.weights.Data[i] = float32(random.NormFloat64() * math.Sqrt(1.5/float64(l.Inputs)))
		}
	}
	return &Learner{Net: net, means: newNet(shapes), squares: newNet(shapes)}
}

// Learn takes one step on a batch, and returns the share of it that the net
// had right beforehand.
func (l *Learner) Learn(input simd.Rows, labels []int, rate float32) float64 {
	l.Net.Run(&l.pass, input)
	right := l.judge(labels)
	for i := len(l.Net.layers) - 1; i > 0; i-- {
		l.differentiate(l.pass.Output(i - 1))
		l.propagate(i)
		l.descend(i, rate)
	}
	l.differentiate(input)
	l.descend(0, rate)
	return float64(right) / float64(len(labels))
}

// judge sets the errors of the last layer.
func (l *Learner) judge(labels []int) (right int) {
	logits := l.pass.Output(len(l.Net.layers) - 1)
	resize(&l.errors, len(labels), logits.Stride)
	for r, label := range labels {
		row := l.errors.Row(r)
		Softmax(row, logits.Row(r), 1)
		if row[label] == slices.Max(row) {
			right++
		}
		row[label] -= 1 - smoothing
		for c := range row {
			row[c] -= smoothing / float32(len(row))
		}
	}
	return right
}

// differentiate sets the gradient of the layer that had this input and has these errors.
func (l *Learner) differentiate(input simd.Rows) {
	mixer := &l.pass.mixer
	mixer.Reset()
	for c := range input.Stride {
		l.pass.addTaps(input.Data[c:], input.Stride)
		mixer.EndRow()
	}
	for r := range height(input) {
		mixer.Add(simd.Tap{Row: int32(r), Weight: 1})
	}
	mixer.EndRow()
	mixer.Mix(resize(&l.gradient, input.Stride+1, l.errors.Stride), l.errors, l.errors.Stride)
}

// propagate moves the errors from layer i to the one before it.
func (l *Learner) propagate(i int) {
	layer, mixer := l.Net.layers[i], &l.pass.mixer
	resize(&l.transposed, layer.Outputs, layer.Inputs)
	for in := range layer.Inputs {
		for out, w := range layer.weights.Row(in) {
			l.transposed.Data[out*layer.Inputs+in] = w
		}
	}
	mixer.Reset()
	for r := range height(l.errors) {
		l.pass.addTaps(l.errors.Row(r), 1)
		mixer.EndRow()
	}
	mixer.Mix(resize(&l.earlier, mixer.Len(), layer.Inputs), l.transposed, layer.Inputs)
	if l.Net.layers[i-1].Rectified {
		for k, x := range l.pass.Output(i - 1).Data {
			l.earlier.Data[k] = math.Float32frombits(math.Float32bits(l.earlier.Data[k]) & -nonZero(x))
		}
	}
	l.errors, l.earlier = l.earlier, l.errors
}

func (l *Learner) descend(i int, rate float32) {
	const least = 1e-12 // keeps an idle unit's averages from becoming subnormal, which is slow
	weights, means, squares := l.Net.layers[i].weights.Data, l.means.layers[i].weights.Data, l.squares.layers[i].weights.Data
	for k, g := range l.gradient.Data {
		means[k] = momentum*means[k] + (1-momentum)*g + least
		squares[k] = memory*squares[k] + (1-memory)*g*g + least
		weights[k] -= rate * (means[k]/float32(math.Sqrt(float64(squares[k]))) + weightDecay*weights[k])
	}
}
