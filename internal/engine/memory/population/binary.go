package population

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// binarySample holds binary codes in strips: word w of every code, then word w+1.
type binarySample struct {
	shape      pattern.Shape
	count      int
	padded     int // the count, in whole blocks of the kernel
	strips     []uint64
	everywhere pattern.Bits
	// columns has, for each 64 codes, a word for each position. Only probes of
	// confidences need it.
	columns func() []uint64
}

func newBinarySample(shape pattern.Shape, codes []pattern.Probe) *binarySample {
	words := pattern.Words(shape.Length)
	s := &binarySample{shape: shape, count: len(codes), padded: roundUp(len(codes), simd.DistanceCodes)}
	s.strips = make([]uint64, words*s.padded)
	for i, code := range codes {
		for w, word := range code.Signs {
			s.strips[w*s.padded+i] = word
		}
	}
	s.everywhere = slices.Repeat([]uint64{math.MaxUint64}, words)
	s.columns = sync.OnceValue(s.transpose)
	return s
}

func (s *binarySample) size() int { return s.count }

// strip returns word w of every code.
func (s *binarySample) strip(w int) []uint64 { return s.strips[w*s.padded:][:s.count] }

// differing counts, for each code, the positions of a mask in which it differs from one.
func (s *binarySample) differing(code, mask pattern.Bits) (counts [maxSample]int32) {
	simd.Distances(counts[:s.padded], s.strips, code, mask)
	return counts
}

func (s *binarySample) distances(dst []float32, i int) {
	code := pattern.NewBits(s.shape.Length)
	for w := range code {
		code[w] = s.strip(w)[i]
	}
	counts, perBit := s.differing(code, s.everywhere), 2/float32(s.shape.Length)
	for j := range dst {
		dst[j] = perBit * float32(counts[j])
	}
}

func (s *binarySample) keep(codes []int) {
	padded := roundUp(len(codes), simd.DistanceCodes)
	strips := make([]uint64, len(s.everywhere)*padded)
	for w := range s.everywhere {
		for to, from := range codes {
			strips[w*padded+to] = s.strip(w)[from]
		}
	}
	s.count = len(codes)
	s.padded = padded
	s.strips = strips
}

func (s *binarySample) transpose() []uint64 {
	columns := make([]uint64, pattern.Words(s.count)*s.shape.Length)
	for block := range pattern.Words(s.count) {
		dst := columns[block*s.shape.Length:][:s.shape.Length]
		for w := range s.everywhere {
			var square [64]uint64
			copy(square[:], s.strip(w)[64*block:])
			slices.Reverse(square[:]) // because position 0 is bit 63
			simd.Transpose(&square)
			slices.Reverse(square[:])
			copy(dst[64*w:], square[:])
		}
	}
	return columns
}

func (s *binarySample) compare(dst *comparison, probe, best pattern.Probe) {
	dst.size = s.count
	if probe.Values == nil {
		s.compareBits(dst, probe, best.Signs)
	} else {
		s.compareConfidences(dst, probe.Values, best.Signs)
	}
	dst.grain = grainOf(s.shape, dst.positions)
}

func (s *binarySample) compareBits(dst *comparison, probe pattern.Probe, best pattern.Bits) {
	var short [16]uint64 // keeps usual lengths off the heap
	wrong := pattern.Bits(append(short[:0], best...))
	for w := range wrong {
		wrong[w] ^= probe.Signs[w]
		if probe.Known != nil {
			wrong[w] &= probe.Known[w]
		}
	}
	dst.positions = float64(probe.KnownCount(s.shape.Length))
	dst.cosineDistance = 2 * float64(wrong.Weight()) / dst.positions
	dst.correlation = 1 - dst.cosineDistance
	dst.blankCorrelation = math.Abs(1 - 2*float64(probe.Signs.Weight())/dst.positions)

	perBit, perKnownBit := 2/float32(s.shape.Length), 2/float32(dst.positions)
	differing, sided := s.differing(best, s.everywhere), s.differing(best, wrong)
	visible := &differing
	if probe.Known != nil {
		visible = new(s.differing(best, probe.Known))
	}
	for i := range dst.codes[:s.count] {
		dst.codes[i] = rival{
			distance: perBit * float32(differing[i]),
			visible:  perKnownBit * float32(visible[i]),
			margin:   perKnownBit * float32(visible[i]-2*sided[i]),
		}
	}
}

// compareConfidences counts each position by the probe's magnitude there, so
// that a position of no confidence is the same as an unknown one.
func (s *binarySample) compareConfidences(dst *comparison, values []float64, best pattern.Bits) {
	probe, ideal := make([]float64, len(values)), make([]float64, len(values))
	peak := pattern.Peak(values)
	var total, squares, fit float64
	for t, value := range values {
		probe[t] = value / peak
		ideal[t] = math.Abs(probe[t]) * best.Sign(t)
		total += math.Abs(probe[t])
		squares += probe[t] * probe[t]
		fit += probe[t] * best.Sign(t)
	}
	dst.correlation = fit / total
	dst.blankCorrelation = math.Abs(floats.Sum(probe)) / total
	dst.cosineDistance = 1 - fit/math.Sqrt(squares*float64(len(values)))
	dst.positions = total * total / squares

	differing, perBit := s.differing(best, s.everywhere), 2/float32(s.shape.Length)
	var withProbe, withIdeal [64]float64
	for i := range s.count {
		if i%64 == 0 {
			columns := s.columns()[i/64*len(values):][:len(values)]
			simd.Superpose(&withProbe, columns, probe)
			simd.Superpose(&withIdeal, columns, ideal)
		}
		dst.codes[i] = rival{
			distance: perBit * float32(differing[i]),
			visible:  float32(max(0, 1-withIdeal[i%64]/total)),
			margin:   float32((fit - withProbe[i%64]) / total),
		}
	}
}
