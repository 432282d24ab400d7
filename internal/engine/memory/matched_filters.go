package memory

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// filters are M codes of length N, as the two banks of Figure 2. They never
// change, so any number of nets may share them.
type filters interface {
	size() (codes, length int)
	// correlate is the first bank: dst[i] = Σₜ state[t]·sᵢₜ (equation 3).
	correlate(dst, state []float64)
	// superpose is the second bank and the sum: dst[t] = Σᵢ weights[i]·sᵢₜ (equation 6).
	superpose(dst, weights []float64)
	// column sets dst[i] = sᵢₜ.
	column(dst []float64, t int)
	// diagonal returns Tₜₜ (equation 10).
	diagonal(t int) float64
	// power returns the squared norm of code i.
	power(i int) float64
	// find returns the first code that a state stands for, or else the first whose
	// negative it stands for, with sign +1 or −1. The sign is 0 if there is neither.
	find(state []float64) (code, sign int)
}

// bitFilters are binary codes, in strips: word w of every code, then word w+1.
type bitFilters struct {
	codes, length int
	words         []uint64
	// transposed turns correlating into superposing, so one kernel does both.
	transposed func() *bitFilters
}

func newBitFilters(codes, length int) *bitFilters {
	f := &bitFilters{codes: codes, length: length, words: make([]uint64, codes*pattern.Words(length))}
	f.transposed = sync.OnceValue(f.transpose)
	return f
}

func (f *bitFilters) set(i int, code pattern.Bits) {
	for w, word := range code {
		f.strip(w)[i] = word
	}
}

func (f *bitFilters) strip(w int) []uint64 { return f.words[w*f.codes:][:f.codes] }

func (f *bitFilters) transpose() *bitFilters {
	columns := newBitFilters(f.length, f.codes)
	for w := range pattern.Words(f.length) {
		for block := range pattern.Words(f.codes) {
			var square [64]uint64
			copy(square[:], f.strip(w)[64*block:])
			slices.Reverse(square[:]) // because position 0 is bit 63
			simd.Transpose(&square)
			slices.Reverse(square[:])
			copy(columns.strip(block)[64*w:], square[:])
		}
	}
	return columns
}

func (f *bitFilters) size() (codes, length int) { return f.codes, f.length }

func (f *bitFilters) correlate(dst, state []float64) { f.transposed().superpose(dst, state) }

func (f *bitFilters) superpose(dst, weights []float64) {
	var sums [64]float64
	for w := range pattern.Words(f.length) {
		simd.Superpose(&sums, f.strip(w), weights)
		copy(dst[64*w:], sums[:])
	}
}

func (f *bitFilters) column(dst []float64, t int) {
	for i, word := range f.strip(t / 64) {
		dst[i] = float64(int64(word<<(t&63))>>63&2 - 1)
	}
}

func (f *bitFilters) diagonal(int) float64 { return float64(f.codes) }

func (f *bitFilters) power(int) float64 { return float64(f.length) }

// find goes by signs, so that a soft state can stand for a code.
func (f *bitFilters) find(state []float64) (code, sign int) {
	if slices.Contains(state, 0) {
		return 0, 0
	}
	var short [4]uint64 // keeps the centre net off the heap
	return f.findBits(appendSigns(short[:0], state))
}

func (f *bitFilters) findBits(state pattern.Bits) (code, sign int) {
	for i := range f.codes {
		distance, compared := 0, 0
		for w := 0; w < len(state) && (distance == 0 || distance == compared); w++ {
			distance += bits.OnesCount64(state[w] ^ f.words[w*f.codes+i])
			compared = min(compared+64, f.length)
		}
		if distance == 0 {
			return i, +1
		}
		if distance == f.length && sign == 0 {
			code = i
			sign = -1
		}
	}
	return code, sign
}

// appendSigns appends the words whose set bits are the positive values.
func appendSigns(dst pattern.Bits, values []float64) pattern.Bits {
	for chunk := range slices.Chunk(values, 64) {
		var word uint64
		for _, value := range chunk {
			word <<= 1
			if value > 0 {
				word++
			}
		}
		dst = append(dst, word<<(64-len(chunk)))
	}
	return dst
}

// realFilters are analogue codes, a row for each.
type realFilters struct {
	rows              blas64.General
	powers, diagonals []float64
}

func newRealFilters(rows blas64.General) *realFilters {
	f := &realFilters{rows: rows, powers: make([]float64, rows.Rows), diagonals: make([]float64, rows.Cols)}
	for i := range f.powers {
		f.powers[i] = floats.Dot(rowOf(rows, i), rowOf(rows, i))
		for t, value := range rowOf(rows, i) {
			f.diagonals[t] += value * value
		}
	}
	return f
}

func (f *realFilters) size() (codes, length int) { return f.rows.Rows, f.rows.Cols }

func (f *realFilters) correlate(dst, state []float64) {
	blas64.Gemv(blas.NoTrans, 1, f.rows, vector(state), 0, vector(dst))
}

func (f *realFilters) superpose(dst, weights []float64) {
	blas64.Gemv(blas.Trans, 1, f.rows, vector(weights), 0, vector(dst))
}

func (f *realFilters) column(dst []float64, t int) {
	blas64.Copy(blas64.Vector{N: f.rows.Rows, Inc: f.rows.Stride, Data: f.rows.Data[t:]}, vector(dst))
}

func (f *realFilters) diagonal(t int) float64 { return f.diagonals[t] }

func (f *realFilters) power(i int) float64 { return f.powers[i] }

// powersOver returns each code's squared norm over some positions.
func (f *realFilters) powersOver(positions pattern.Bits) []float64 {
	powers := make([]float64, f.rows.Rows)
	for i := range powers {
		for t, value := range rowOf(f.rows, i) {
			if positions.Get(t) {
				powers[i] += value * value
			}
		}
	}
	return powers
}

// sameDirection is the correlation from which an analogue state stands for a code.
const sameDirection = 0.999

func (f *realFilters) find(state []float64) (code, sign int) {
	correlations := make([]float64, f.rows.Rows)
	f.correlate(correlations, state)
	toCosines(correlations, f, state, nil)
	if best := floats.MaxIdx(correlations); correlations[best] >= sameDirection {
		return best, +1
	}
	if worst := floats.MinIdx(correlations); correlations[worst] <= -sameDirection {
		return worst, -1
	}
	return 0, 0
}

// toCosines turns a state's overlaps into correlations. Unless powers is nil,
// it has the codes' squared norms over the positions that the state knows.
func toCosines(overlaps []float64, f filters, state, powers []float64) {
	norm := max(floats.Norm(state, 2), linearFloor)
	for i := range overlaps {
		power := f.power(i)
		if powers != nil {
			power = max(powers[i], linearFloor)
		}
		overlaps[i] /= norm * math.Sqrt(power)
	}
}

// codeOf returns code i as numbers.
func codeOf(f filters, i int) []float64 {
	codes, length := f.size()
	weights := make([]float64, codes)
	code := make([]float64, length)
	weights[i] = 1
	f.superpose(code, weights)
	return code
}

func rowOf(m blas64.General, i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

func vector(values []float64) blas64.Vector {
	return blas64.Vector{N: len(values), Inc: 1, Data: values}
}
