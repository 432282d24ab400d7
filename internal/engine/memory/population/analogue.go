package population

import (
	"math"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// analogueSample holds analogue codes end to end, each at unit length and
// padded with zeros to whole blocks of the kernel.
type analogueSample struct {
	shape  pattern.Shape
	stride int
	rows   []float32
	// squares gives a code's norm over the positions that a partial probe knows.
	squares func() []float32
}

func newAnalogueSample(shape pattern.Shape, codes []pattern.Probe) *analogueSample {
	s := &analogueSample{shape: shape, stride: roundUp(shape.Length, simd.DotBlock)}
	s.rows = make([]float32, len(codes)*s.stride)
	for i, code := range codes {
		setUnit(s.row(i), code.Values, nil)
	}
	s.squares = sync.OnceValue(func() []float32 {
		squares := make([]float32, len(s.rows))
		for i, value := range s.rows {
			squares[i] = value * value
		}
		return squares
	})
	return s
}

// setUnit sets dst to the known values at unit length, or leaves it 0 if they
// all are. If known is nil, all are known.
func setUnit(dst []float32, values []float64, known pattern.Bits) {
	if known != nil {
		values = slices.Clone(values)
		for t := range values {
			if !known.Get(t) {
				values[t] = 0
			}
		}
	}
	peak := pattern.Peak(values)
	if peak == 0 {
		return
	}
	var squares float64
	for t, value := range values {
		value /= peak // first, so that no square overflows
		dst[t] = float32(value)
		squares += value * value
	}
	scale := float32(1 / math.Sqrt(squares))
	for t := range values {
		dst[t] *= scale
	}
}

func (s *analogueSample) size() int { return len(s.rows) / s.stride }

func (s *analogueSample) row(i int) []float32 { return s.rows[i*s.stride:][:s.stride] }

func (s *analogueSample) distances(dst []float32, i int) {
	code := s.row(i)
	for j := range dst {
		dst[j] = 1 - simd.Dot(code, s.row(j))
	}
}

func (s *analogueSample) keep(codes []int) {
	for to, from := range codes {
		copy(s.row(to), s.row(from))
	}
	s.rows = s.rows[:len(codes)*s.stride]
}

func (s *analogueSample) compare(dst *comparison, probe, best pattern.Probe) {
	slab := make([]float32, 2*s.stride)
	ideal, gap := slab[:s.stride], slab[s.stride:]
	setUnit(ideal, best.Values, probe.Known)
	setUnit(gap, probe.Values, nil)
	// The difference keeps the digits that a correlation near 1 would lose.
	var sum float64
	for t, value := range ideal {
		sum += float64(gap[t])
		gap[t] = value - gap[t]
	}
	dst.cosineDistance = float64(simd.Dot(gap, gap)) / 2
	dst.correlation = 1 - dst.cosineDistance
	dst.positions = float64(probe.KnownCount(s.shape.Length))
	dst.blankCorrelation = math.Abs(sum) / math.Sqrt(dst.positions)
	dst.grain = grainOf(s.shape, dst.positions)
	dst.size = s.size()

	norms := s.knownNorms(probe.Known)
	for i := range dst.size {
		withIdeal, withGap := simd.Dot(ideal, s.row(i)), simd.Dot(gap, s.row(i))
		if norms != nil {
			withIdeal /= norms[i]
			withGap /= norms[i]
		}
		visible := max(0, 1-withIdeal)
		dst.codes[i] = rival{distance: visible, visible: visible, margin: visible + withGap - float32(dst.cosineDistance)}
	}
	if probe.Known != nil {
		setUnit(ideal, best.Values, nil)
		for i := range dst.size {
			dst.codes[i].distance = 1 - simd.Dot(ideal, s.row(i))
		}
	}
}

// knownNorms returns each code's norm over the known positions, or nil if all are known.
func (s *analogueSample) knownNorms(known pattern.Bits) []float32 {
	if known == nil {
		return nil
	}
	mask := make([]float32, s.stride)
	for t := range s.shape.Length {
		if known.Get(t) {
			mask[t] = 1
		}
	}
	const least = 1e-30 // a code that is 0 there correlates with nothing
	norms := make([]float32, s.size())
	for i := range norms {
		squares := simd.Dot(mask, s.squares()[i*s.stride:][:s.stride])
		norms[i] = float32(math.Sqrt(float64(max(squares, least))))
	}
	return norms
}
