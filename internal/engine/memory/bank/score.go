package bank

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Resolution is the step to which a correlation is rounded if values went into
// it, so that codes which ought to tie are not told apart by rounding noise. A
// correlation that falls short of a bound by less is taken to lie on it.
const Resolution = 1e-12

// resolve rounds a cosine to the Resolution. Adding 0 turns −0 into 0.
func resolve(cosine float64) float64 {
	return math.RoundToEven(clampCosine(cosine)*(1/Resolution))/(1/Resolution) + 0
}

// Compare returns the correlation and the distance that a search would give
// to a code.
func Compare(shape pattern.Shape, probe pattern.Probe, c Code) (correlation float64, distance int) {
	if shape.Kind == pattern.Analogue {
		var s cosineScorer
		s.reset(probe)
		return s.score(c.Values), 0
	}
	var s bitScorer
	s.reset(probe, shape.Length)
	return s.score(c.Bits)
}

// bitScorer scores binary codes. A code's cost is the weight of the positions
// at which it differs from the probe. Weights are whole numbers, so a sum does
// not depend on its order.
type bitScorer struct {
	signs, known pattern.Bits // known is nil if all are
	weights      []int64      // empty if each known position weighs 1
	total        int64        // of the weights
	norm         float64      // of the weights, times that of a code's known part
}

func (s *bitScorer) reset(probe pattern.Probe, length int) {
	known := probe.KnownCount(length)
	*s = bitScorer{
		signs:   probe.Signs,
		known:   probe.Known,
		weights: s.weights[:0],
		total:   int64(known),
		norm:    float64(known),
	}
	if probe.Values == nil || WeighTheSame(probe.Values) {
		return
	}
	s.weights = resize(s.weights, length)
	s.total = 0
	scale := scaleFor(pattern.Peak(probe.Values))
	full := math.Ldexp(1, 60-bits.Len(uint(length)))
	var squares float64
	for t, v := range probe.Values {
		s.weights[t] = int64(scale.apply(math.Abs(v)) * full)
		s.total += s.weights[t]
		squares += float64(s.weights[t]) * float64(s.weights[t])
	}
	s.norm = math.Sqrt(squares * float64(known))
}

// WeighTheSame reports whether the values that are not 0 have one magnitude.
func WeighTheSame(values []float64) bool {
	var first float64
	for _, v := range values {
		if first == 0 {
			first = v
		} else if v != 0 && v != first && v != -first {
			return false
		}
	}
	return true
}

func (s *bitScorer) score(row pattern.Bits) (correlation float64, distance int) {
	var cost int64
	for w, word := range row {
		differ := word ^ s.signs[w]
		if s.known != nil {
			differ &= s.known[w]
		}
		distance += bits.OnesCount64(differ)
		for ; len(s.weights) > 0 && differ != 0; differ &= differ - 1 {
			cost += s.weights[64*w+63-bits.TrailingZeros64(differ)]
		}
	}
	if len(s.weights) == 0 {
		cost = int64(distance)
	}
	return s.correlation(cost), distance
}

func (s *bitScorer) correlation(cost int64) float64 {
	cosine := float64(s.total-2*cost) / s.norm
	if len(s.weights) > 0 {
		return resolve(cosine)
	}
	return cosine
}

// costLimit returns a cost beyond which every code correlates below floor.
func (s *bitScorer) costLimit(floor float64) int64 {
	return int64(math.Floor((float64(s.total) - (floor-Resolution)*s.norm) / 2))
}

// cosineScorer scores analogue codes.
type cosineScorer struct {
	probe   []float64 // scaled
	known   []float64 // 1 or 0
	squares float64   // of probe
	spare   []float64
	partial bool
}

func (s *cosineScorer) reset(probe pattern.Probe) {
	s.probe = resize(s.probe, len(probe.Values))
	s.known = resize(s.known, len(probe.Values))
	s.partial = probe.Known != nil
	scaleInto(s.probe, probe.Values)
	for t := range s.known {
		s.known[t] = 0
		if probe.IsKnown(t) {
			s.known[t] = 1
		}
	}
	_, s.squares = s.sums(s.probe)
}

func (s *cosineScorer) score(code []float64) float64 {
	dot, squares := s.sums(code)
	if !(1e-200 < squares && squares < 1e200) {
		known := s.knownPart(code)
		scaleInto(known, known)
		dot, squares = s.sums(known)
		if squares == 0 {
			return 0
		}
	}
	return resolve(dot / math.Sqrt(squares*s.squares))
}

// knownPart returns a code with 0 at the probe's unknown positions, in s.spare.
func (s *cosineScorer) knownPart(code []float64) []float64 {
	s.spare = resize(s.spare, len(code))
	return floats.MulTo(s.spare, code, s.known)
}

// sums returns Σ probe·code and Σ code² over the known positions.
func (s *cosineScorer) sums(code []float64) (dot, squares float64) {
	if s.partial {
		code = s.knownPart(code)
	}
	return floats.Dot(s.probe, code), floats.Dot(code, code)
}

func clampCosine(c float64) float64 {
	switch {
	case c > 1:
		return 1
	case c < -1:
		return -1
	}
	return c
}

// scale is a power of two, in two halves because it may be past float64's range.
type scale [2]float64

// scaleFor returns the scale that brings a peak into [½, 1).
func scaleFor(peak float64) scale {
	_, exponent := math.Frexp(peak)
	return scale{math.Ldexp(1, -exponent/2), math.Ldexp(1, exponent/2-exponent)}
}

func (s scale) apply(v float64) float64 { return v * s[0] * s[1] }

// scaleInto brings values to where their squares neither overflow nor vanish.
func scaleInto(dst, values []float64) {
	scale := scaleFor(pattern.Peak(values))
	for t, v := range values {
		dst[t] = scale.apply(v)
	}
}
