package measure

import (
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitslice"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// hamming ranks binary codes by their correlation with the probe. Unless the probe
// has weights, that is the order of their Hamming distances.
var hamming = Measure{
	NewScorer:  func() Scorer { return new(hammingScorer) },
	Weighted:   true,
	newMethods: func() []Method { return []Method{new(hammingPlanes), new(hammingScreen), new(hammingIndex)} },
}

// hammingScorer gives each code a cost: the weight of the positions at which it
// differs from the probe. Weights are whole numbers, so a sum does not depend on its order.
type hammingScorer struct {
	length       int
	signs, known pattern.Bits // known is nil if all are
	weights      []int64      // empty if each known position weighs 1
	total        int64        // of the weights
	norm         float64      // of the weights, times that of a code's known part

	distance bitslice.Sum
	rounded  roundedCost // if there are weights
}

func (s *hammingScorer) Reset(probe pattern.Probe, length int) {
	known := probe.KnownCount(length)
	s.length = length
	s.signs = probe.Signs
	s.known = probe.Known
	s.weights = s.weights[:0]
	s.total = int64(known)
	s.norm = float64(known)
	if s.known == nil {
		s.distance.SetDistance(s.signs, length)
	} else {
		s.distance.Reset()
		s.distance.AddMismatches(0, s.known, s.signs, length)
	}
	if !probe.WeighTheSame() {
		s.setWeights(probe.Values, known)
		s.rounded.set(s)
	}
}

func (s *hammingScorer) setWeights(values []float64, known int) {
	scaled := make([]float64, s.length)
	pattern.Rescale(scaled, values)
	full := math.Ldexp(1, 60-bits.Len(uint(s.length)))
	s.total = 0
	var squares float64
	for _, value := range scaled {
		weight := int64(math.Abs(value) * full)
		s.weights = append(s.weights, weight)
		s.total += weight
		squares += float64(weight) * float64(weight)
	}
	s.norm = math.Sqrt(squares * float64(known))
}

func (s *hammingScorer) weighted() bool { return len(s.weights) > 0 }

func (s *hammingScorer) Score(row *bank.Row) Fit {
	var cost int64
	distance := 0
	for w, word := range row.Bits {
		differ := word ^ s.signs[w]
		if s.known != nil {
			differ &= s.known[w]
		}
		distance += bits.OnesCount64(differ)
		for ; s.weighted() && differ != 0; differ &= differ - 1 {
			cost += s.weights[64*w+63-bits.TrailingZeros64(differ)]
		}
	}
	if !s.weighted() {
		return FitAt(distance, int(s.total))
	}
	correlation := resolve(float64(s.total-2*cost) / s.norm)
	return Fit{Score: correlation, Correlation: correlation, Distance: distance}
}

// FitAt returns the correlation's fit of bits that differ in so many of some known positions.
func FitAt(distance, known int) Fit {
	correlation := float64(known-2*distance) / float64(known)
	return Fit{Score: correlation, Correlation: correlation, Distance: distance}
}

// costLimit returns a cost beyond which every code correlates below floor.
func (s *hammingScorer) costLimit(floor float64) int64 {
	return int64(math.Floor((float64(s.total) - (floor-Resolution)*s.norm) / 2))
}

// radius returns the greatest distance that is of use to a search with a floor.
func (s *hammingScorer) radius(best *Ranking, floor float64) int {
	if s.weighted() {
		return best.maxDistance
	}
	return min(best.maxDistance, int(s.costLimit(floor)))
}

// roundedCost is the cost with each weight rounded to a multiple of 2^shift, and in
// that unit. The true cost lies between under less and over more.
type roundedCost struct {
	bitslice.Sum
	shift       int
	under, over int64
	digits      []uint64 // for each binary digit, the positions whose rounded weights have it
}

func (r *roundedCost) set(s *hammingScorer) {
	const maxDepth = 30
	// The unit follows the typical weight, which a few huge ones do not move.
	// The errors add up as N and the costs spread as √N, so long codes need more digits.
	var digits, count int
	for _, weight := range s.weights {
		digits += bits.Len64(uint64(weight))
		count += int(min(weight, 1))
	}
	r.shift = max(digits/count-bits.Len(uint(s.length))/2, bits.Len64(uint64(s.total))-maxDepth)

	words := pattern.Words(s.length)
	r.digits = flat.Resize(r.digits, (maxDepth+1)*words)
	clear(r.digits)
	r.under = 0
	r.over = 0
	var levels int64
	for t, weight := range s.weights {
		units := (weight + 1<<(r.shift-1)) >> r.shift
		lost := weight - units<<r.shift
		r.under += max(0, -lost)
		r.over += max(0, lost)
		levels |= units
		for ; units != 0; units &= units - 1 {
			pattern.Bits(r.digits[bits.TrailingZeros64(uint64(units))*words:]).Set(t)
		}
	}
	r.Reset()
	for level := range bits.Len64(uint64(levels)) {
		r.AddMismatches(level, flat.Row(r.digits, words, level), s.signs, s.length)
	}
}
