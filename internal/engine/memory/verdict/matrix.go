package verdict

import (
	"math"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// matrix holds up to sampleSize complete points, to correlate another with all of them.
type matrix interface {
	// correlate sets dst to the point's correlations with the first len(dst) codes.
	correlate(dst []float32, p *point)
}

func newMatrix(codes []thing) matrix {
	if len(codes) > 0 && codes[0].signs != nil {
		return newSignMatrix(codes)
	}
	return newValueMatrix(codes)
}

// signMatrix holds binary codes in strips: word w of every code, then word w+1.
type signMatrix struct {
	padded        int // the number of codes, in whole blocks of the kernel
	strips        []uint64
	means, scales []float32
	everywhere    pattern.Bits
	// columns has, for each 64 codes, a word for each position. Only probes of confidences need it.
	columns func() []uint64
}

func newSignMatrix(codes []thing) *signMatrix {
	words := len(codes[0].signs)
	m := &signMatrix{
		padded:     roundUp(len(codes), simd.DistanceCodes),
		means:      make([]float32, len(codes)),
		scales:     make([]float32, len(codes)),
		everywhere: slices.Repeat([]uint64{math.MaxUint64}, words),
	}
	m.columns = sync.OnceValue(m.transpose)
	m.strips = make([]uint64, words*m.padded)
	for i := range codes {
		m.means[i] = float32(codes[i].mean)
		m.scales[i] = float32(codes[i].scale)
		for w, word := range codes[i].signs {
			m.strips[w*m.padded+i] = word
		}
	}
	return m
}

func (m *signMatrix) transpose() []uint64 {
	columns := make([]uint64, 0, pattern.Words(m.padded)*64*len(m.everywhere))
	for first := 0; first < m.padded; first += 64 {
		for strip := range slices.Chunk(m.strips, m.padded) {
			var square [64]uint64
			copy(square[:], strip[first:])
			slices.Reverse(square[:]) // because position 0 is bit 63
			simd.Transpose(&square)
			slices.Reverse(square[:])
			columns = append(columns, square[:]...)
		}
	}
	return columns
}

func (m *signMatrix) correlate(dst []float32, p *point) {
	var counts [sampleSize]int32
	mask, means, scales := m.everywhere, m.means, m.scales
	if p.known != nil {
		mask, means, scales = p.known, make([]float32, len(dst)), make([]float32, len(dst))
		simd.Distances(counts[:m.padded], m.strips, m.everywhere, mask)
		for i, zeros := range counts[:len(dst)] {
			mean := 1 - 2*float64(zeros)/p.positions
			means[i] = float32(mean)
			scales[i] = float32(scaleOfSigns(mean))
		}
	}
	if p.values != nil {
		m.correlateValues(dst, p, scales)
		return
	}
	simd.Distances(counts[:m.padded], m.strips, p.signs, mask)
	scale, perBit, perMean := float32(p.scale), float32(2*p.scale/p.positions), float32(p.mean*p.scale)
	means, scales = means[:len(dst)], scales[:len(dst)]
	for i, differing := range counts[:len(dst)] {
		dst[i] = (scale - perBit*float32(differing) - perMean*means[i]) * scales[i]
	}
}

// correlateValues needs no means, since that of the values is 0.
func (m *signMatrix) correlateValues(dst []float32, p *point, scales []float32) {
	weights := make([]float64, 64*len(m.everywhere))
	perPosition := 1 / math.Sqrt(p.positions)
	for t := range min(len(weights), len(p.values)) {
		weights[t] = perPosition * float64(p.values[t])
	}
	var sums [64]float64
	for i := range dst {
		if i%64 == 0 {
			simd.Superpose(&sums, m.columns()[i/64*len(weights):][:len(weights)], weights)
		}
		dst[i] = float32(sums[i%64]) * scales[i]
	}
}

// valueMatrix holds the values of each code.
type valueMatrix struct {
	rows [][]float32
	// squares give a code's variance over the positions that a partial probe knows.
	squares func() [][]float32
}

func newValueMatrix(codes []thing) *valueMatrix {
	m := &valueMatrix{rows: make([][]float32, len(codes))}
	for i := range codes {
		m.rows[i] = codes[i].values
	}
	m.squares = sync.OnceValue(func() [][]float32 {
		squares := make([][]float32, len(m.rows))
		for i, row := range m.rows {
			squares[i] = make([]float32, len(row))
			for t, value := range row {
				squares[i][t] = value * value
			}
		}
		return squares
	})
	return m
}

func (m *valueMatrix) correlate(dst []float32, p *point) {
	for i := range dst {
		dst[i] = simd.Dot(p.values, m.rows[i])
	}
	if p.known == nil {
		return
	}
	mask := make([]float32, len(p.values))
	for t := range min(len(mask), 64*len(p.known)) {
		if p.known.Get(t) {
			mask[t] = 1
		}
	}
	for i, squares := range m.squares()[:len(dst)] {
		sum := float64(simd.Dot(mask, m.rows[i]))
		contrast := float64(simd.Dot(mask, squares)) - sum*sum/p.positions
		dst[i] /= float32(math.Sqrt(max(contrast, rounding)))
	}
}
