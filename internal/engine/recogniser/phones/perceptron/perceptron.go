// Package perceptron is a small multi-layer perceptron: its forward pass, its
// training step and its weights as bytes.
package perceptron

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

// Shape is one layer's size. Outputs is a multiple of simd.Lanes.
type Shape struct {
	Inputs, Outputs int
	Rectified       bool
}

// layer has a row of weights for each input, and a last row of biases.
type layer struct {
	Shape
	weights simd.Rows
}

// Net is a stack of layers. Any number of goroutines may run it.
type Net struct{ layers []layer }

func newNet(shapes []Shape) *Net {
	n := &Net{}
	for _, s := range shapes {
		n.layers = append(n.layers, layer{s, simd.Rows{Data: make([]float32, (s.Inputs+1)*s.Outputs), Stride: s.Outputs}})
	}
	return n
}

// weightUnit is the step of the 16-bit integers that weights are kept as.
const weightUnit = 1.0 / 2_048

// Load reads what Bytes wrote for a net of the same shapes.
func Load(shapes []Shape, data []byte) (*Net, error) {
	n := newNet(shapes)
	for i, l := range n.layers {
		units := make([]int16, len(l.weights.Data))
		read, err := binary.Decode(data, binary.LittleEndian, units)
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", i, err)
		}
		for k, u := range units {
			l.weights.Data[k] = float32(u) * weightUnit
		}
		data = data[read:]
	}
	if len(data) > 0 {
		return nil, fmt.Errorf("%d bytes follow the last layer", len(data))
	}
	return n, nil
}

// Bytes returns the weights, rounded.
func (n *Net) Bytes() (data []byte) {
	for _, l := range n.layers {
		for _, w := range l.weights.Data {
			units := min(max(math.Round(float64(w)/weightUnit), math.MinInt16), math.MaxInt16)
			data = binary.LittleEndian.AppendUint16(data, uint16(int16(units)))
		}
	}
	return data
}

// Pass holds the activations of a batch. The zero value is ready, and keeps
// its memory from one batch to the next.
type Pass struct {
	outputs []simd.Rows
	mixer   simd.Mixer
	taps    []simd.Tap
}

// Output returns a layer's activations, a row for each row of input.
func (p *Pass) Output(layer int) simd.Rows { return p.outputs[layer] }

// Run passes each row of input through the net. A row's result does not
// depend on the others.
func (n *Net) Run(p *Pass, input simd.Rows) {
	p.outputs = slices.Grow(p.outputs[:0], len(n.layers))[:len(n.layers)]
	rows := height(input)
	for i, l := range n.layers {
		output := resize(&p.outputs[i], rows, l.Outputs)
		p.mixer.Reset()
		for r := range rows {
			p.addTaps(input.Row(r), 1)
			p.mixer.Add(simd.Tap{Row: int32(l.Inputs), Weight: 1})
			p.mixer.EndRow()
		}
		p.mixer.Mix(output, l.weights, l.Outputs)
		if l.Rectified {
			rectify(output.Data)
		}
		input = output
	}
}

// addTaps gives the open row of the mixer a tap for every stride-th value that
// is not zero, as most rectified ones are.
func (p *Pass) addTaps(values []float32, stride int) {
	p.taps = slices.Grow(p.taps[:0], len(values)/stride+1)
	taps, kept := p.taps[:cap(p.taps)], 0
	for i, row := 0, int32(0); i < len(values); i, row = i+stride, row+1 {
		taps[kept] = simd.Tap{Row: row, Weight: values[i]}
		kept += int(nonZero(values[i]))
	}
	p.mixer.Add(taps[:kept]...)
}

// nonZero returns 0 for +0 and otherwise 1. It and rectify work on the bits,
// as a branch on an activation's sign would be mispredicted half the time.
func nonZero(x float32) uint32 {
	bits := math.Float32bits(x)
	return (bits | -bits) >> 31
}

func rectify(values []float32) {
	for i, x := range values {
		bits := math.Float32bits(x)
		values[i] = math.Float32frombits(bits & (bits>>31 - 1))
	}
}

// Softmax sets dst to the probabilities that logits stand for at a temperature.
func Softmax(dst, logits []float32, temperature float32) {
	top := slices.Max(logits)
	var sum float32
	for i, x := range logits {
		dst[i] = float32(math.Exp(float64(max((x-top)/temperature, -30))))
		sum += dst[i]
	}
	for i := range logits {
		dst[i] /= sum
	}
}

func height(m simd.Rows) int { return len(m.Data) / m.Stride }

func resize(m *simd.Rows, rows, columns int) simd.Rows {
	*m = simd.Rows{Data: slices.Grow(m.Data[:0], rows*columns)[:rows*columns], Stride: columns}
	return *m
}
