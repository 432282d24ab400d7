package simd

import (
	"encoding/binary"
	"math"
)

// The tile that one call of a dense kernel computes.
const (
	TileInputs  = 4
	TileOutputs = PanelCodes
)

// MaxDenseWeight bounds the magnitude of a weight that every kernel can take:
// the sum of two products fits the 16 bits that AVX2 gives it.
const MaxDenseWeight = 63

// Quantised is a vector of one byte a position. Position i stands for Low + Step·Levels[i].
type Quantised struct {
	Levels    []uint8
	Low, Step float32
}

// Quantise sets dst to src, with values below floor raised to it. A floor of 0
// is thus a rectifier. The two have one length, which is a multiple of Lanes.
func Quantise(dst *Quantised, src []float32, floor float32) {
	if len(src) == 0 || len(src)%Lanes != 0 || len(dst.Levels) != len(src) {
		panic("simd: bad lengths for Quantise")
	}
	low, high := extremes(src)
	dst.Low = max(low, floor)
	dst.Step = max(high-dst.Low, 1e-20) / math.MaxUint8
	toLevels(dst.Levels, src, dst.Low, 1/dst.Step)
}

func extremesGo(src []float32) (low, high float32) {
	low, high = src[0], src[0]
	for _, x := range src {
		low = min(low, x)
		high = max(high, x)
	}
	return low, high
}

func toLevelsGo(dst []uint8, src []float32, low, scale float32) {
	for i, x := range src {
		level := float32(max(x-low, 0) * scale)
		dst[i] = uint8(level + 0.5)
	}
}

// MulAdd adds a[i]·b[i] to each dst[i]. The length of dst is a multiple of Lanes.
func MulAdd(dst, a, b []float32) {
	if len(dst) == 0 || len(dst)%Lanes != 0 || len(a) < len(dst) || len(b) < len(dst) {
		panic("simd: bad lengths for MulAdd")
	}
	mulAdd(dst, a, b)
}

func mulAddGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// Dense is an affine map whose weights are small whole numbers, with a scale for each output.
type Dense struct {
	weights []int8 // [block][quad][output][4], as Panels lays out its levels
	terms   []denseTerms
	inputs  int
}

// denseTerms turn the integer products of a block of outputs into their values.
type denseTerms struct {
	scale [TileOutputs]float32
	sum   [TileOutputs]float32 // of the scaled weights, which multiplies an input's Low
	bias  [TileOutputs]float32
}

// NewDense returns a map that gives zeros. The inputs are a multiple of four,
// and the outputs are rounded up to a multiple of TileOutputs.
func NewDense(outputs, inputs int) Dense {
	blocks := (outputs + TileOutputs - 1) / TileOutputs
	return Dense{
		weights: make([]int8, blocks*TileOutputs*inputs),
		terms:   make([]denseTerms, blocks),
		inputs:  inputs,
	}
}

// Outputs returns the number of outputs, with those that round it up.
func (d *Dense) Outputs() int { return len(d.terms) * TileOutputs }

// Set makes an output bias + scale·Σ weights[i]·input[i]. The weights are
// within ±MaxDenseWeight, and any that are missing at the end are zeros.
func (d *Dense) Set(output int, weights []int8, scale, bias float32) {
	block, lane := output/TileOutputs, output%TileOutputs
	panel := d.panel(block)
	sum := 0
	for i, w := range weights {
		panel[(i/4*TileOutputs+lane)*4+i%4] = w
		sum += int(w)
	}
	terms := &d.terms[block]
	terms.scale[lane] = scale
	terms.sum[lane] = scale * float32(sum)
	terms.bias[lane] = bias
}

func (d *Dense) panel(block int) []int8 {
	size := TileOutputs * d.inputs
	return d.weights[block*size:][:size]
}

// AddTo adds the outputs for src[r] to row r of dst, whose rows are Outputs
// long or more. Each input gives the same result whichever others come with it.
// The rows of dst are rounded up to a multiple of TileInputs, and the spare ones are spoilt.
func (d *Dense) AddTo(dst Rows, src []Quantised) {
	rows := TiledRows(len(src))
	if rows > 0 && (dst.Stride < d.Outputs() || len(dst.Data) < (rows-1)*dst.Stride+d.Outputs()) {
		panic("simd: too little room for a dense layer's outputs")
	}
	for i := range src {
		if len(src[i].Levels) < d.inputs {
			panic("simd: too short an input for a dense layer")
		}
	}
	whole := len(src) / TileInputs * TileInputs
	var last [TileInputs]Quantised
	for i := whole; i < rows; i++ {
		last[i-whole] = src[min(i, len(src)-1)]
	}
	for block := range d.terms {
		for r := 0; r < rows; r += TileInputs {
			tile := &last
			if r < whole {
				tile = (*[TileInputs]Quantised)(src[r:])
			}
			denseTile(dst.From(r, block*TileOutputs), tile, d.panel(block), &d.terms[block])
		}
	}
}

// TiledRows rounds a number of inputs up to the rows that Dense.AddTo writes.
func TiledRows(inputs int) int { return (inputs + TileInputs - 1) / TileInputs * TileInputs }

func denseTileGo(dst Rows, src *[TileInputs]Quantised, panel []int8, terms *denseTerms) {
	for r := range src {
		var dots [TileOutputs]int32
		for quad := range len(panel) / (4 * TileOutputs) {
			levels := binary.LittleEndian.Uint32(src[r].Levels[4*quad:])
			a, b, c, d := int32(levels&0xff), int32(levels>>8&0xff), int32(levels>>16&0xff), int32(levels>>24)
			weights := (*[4 * TileOutputs]int8)(panel[4*TileOutputs*quad:])
			for o := range dots {
				dots[o] += a*int32(weights[4*o]) + b*int32(weights[4*o+1]) +
					c*int32(weights[4*o+2]) + d*int32(weights[4*o+3])
			}
		}
		row := dst.From(r, 0).Data[:TileOutputs]
		for o, dot := range &dots {
			row[o] += float32(dot)*src[r].Step*terms.scale[o] + src[r].Low*terms.sum[o] + terms.bias[o]
		}
	}
}
