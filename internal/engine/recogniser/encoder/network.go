package encoder

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sync"

	"github.com/engram/engram/internal/engine/simd"
)

// The shape of the network, which training/encoder/network.py has too.
const (
	stepInputs = 68 // two frames of levels, the rise of their peak, and padding
	stemSteps  = 3
	width      = 192
	hidden     = 384
	taps       = 5

	// A step's vector has a phonetic part and then a cepstral one.
	PhoneticDimensions = 96
	Dimensions         = PhoneticDimensions + 32
	// Lookahead is the number of later steps that a step waits for.
	Lookahead = 5
)

// blockShapes gives the steps between a block's taps, and those by which it
// delays its input so that it sees ahead of it.
var blockShapes = [...]struct{ dilation, delay int }{
	{1, 1}, {1, 1}, {2, 2}, {1, 0}, {3, 0}, {2, 0}, {1, 0}, {4, 0}, {2, 0}, {1, 0},
}

// block is a filter in time for each channel, and then a perceptron across the channels.
type block struct {
	taps             simd.Rows // Row k weighs the input of k dilations ago.
	expand, contract simd.Dense
}

type network struct {
	stem, head simd.Dense
	headGains  []float32 // These even out the head's inputs before they are quantised.
	blocks     [len(blockShapes)]block
}

//go:embed weights.bin
var weights []byte

// trained unpacks the weights when audio is first heard.
var trained = sync.OnceValue(func() *network {
	r := weightReader{weights}
	n := &network{stem: r.dense(width, stemSteps*stepInputs)}
	for i := range n.blocks {
		n.blocks[i].taps = simd.Rows{Data: r.floats(taps * width), Stride: width}
		n.blocks[i].expand = r.dense(hidden, width)
		n.blocks[i].contract = r.dense(width, hidden)
	}
	n.headGains = r.floats(width)
	n.head = r.dense(Dimensions+1, width)
	if len(r.rest) > 0 {
		panic("encoder: the weights are for another shape of network")
	}
	return n
})

// weightReader reads what training/encoder/export.py writes.
type weightReader struct{ rest []byte }

func (r *weightReader) floats(n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(r.rest[4*i:]))
	}
	r.rest = r.rest[4*n:]
	return values
}

func (r *weightReader) dense(outputs, inputs int) simd.Dense {
	layer := simd.NewDense(outputs, inputs)
	scales := r.floats(outputs)
	biases := r.floats(outputs)
	row := make([]int8, inputs)
	for output := range outputs {
		for i := range row {
			row[i] = int8(r.rest[i])
		}
		r.rest = r.rest[inputs:]
		layer.Set(output, row, scales[output], biases[output])
	}
	return layer
}
