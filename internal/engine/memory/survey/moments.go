package survey

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// sums adds up codes, position by position.
type sums struct {
	count int
	ones  []int
	// units adds up analogue codes at a norm of 1. For binary ones it follows from ones.
	units []float64
}

func newSums(length int) *sums { return &sums{ones: make([]int, length)} }

func (s *sums) add(code pattern.Probe) {
	s.count++
	for t := range s.ones {
		if code.Signs.Get(t) {
			s.ones[t]++
		}
	}
	if code.Values == nil {
		return
	}
	if s.units == nil {
		s.units = make([]float64, len(s.ones))
	}
	floats.Add(s.units, unit(code.Values))
}

func (s *sums) skew() *Skew {
	var skew Skew
	for _, ones := range s.ones {
		bias := math.Abs(float64(2*ones-s.count)) / float64(s.count)
		skew.Ones += float64(ones)
		skew.MeanBias += bias
		skew.MaxBias = max(skew.MaxBias, bias)
	}
	skew.Ones /= float64(s.count * len(s.ones))
	skew.MeanBias /= float64(len(s.ones))
	return &skew
}

// meanCorrelation returns the mean correlation between different codes. It visits no
// pairs: the squared norm of a sum of unit vectors is their number plus all their
// cross-correlations.
func (s *sums) meanCorrelation() float64 {
	power := floats.Dot(s.units, s.units)
	if s.units == nil {
		for _, ones := range s.ones {
			power += float64(2*ones-s.count) * float64(2*ones-s.count)
		}
		power /= float64(len(s.ones))
	}
	count := float64(s.count)
	return (power - count) / (count * (count - 1))
}

// rmsCorrelation returns the root mean square of the correlations between different codes.
func rmsCorrelation(codes []pattern.Probe, length int) float64 {
	units := make([][]float64, len(codes))
	power := 0.0
	for i, code := range codes {
		if code.Values != nil {
			units[i] = unit(code.Values)
		}
		for j, other := range codes[:i] {
			correlation := floats.Dot(units[i], units[j])
			if code.Values == nil {
				correlation = 1 - 2*float64(code.Signs.Distance(other.Signs))/float64(length)
			}
			power += correlation * correlation
		}
	}
	return math.Sqrt(power / float64(len(codes)*(len(codes)-1)/2))
}

// unit returns a copy of values scaled to a norm of 1. They must not all be 0.
func unit(values []float64) []float64 {
	scaled := make([]float64, len(values))
	peak := pattern.Peak(values)
	for t, value := range values {
		scaled[t] = value / peak // first, so that no square overflows
	}
	floats.Scale(1/floats.Norm(scaled, 2), scaled)
	return scaled
}
