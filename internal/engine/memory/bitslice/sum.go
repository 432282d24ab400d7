package bitslice

import (
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// Sum says what each code of a block costs. A cost is a weighted sum of the
// code's bits: a whole number that is never negative.
type Sum struct {
	terms   []term
	lists   []uint32 // the terms' planes, end to end
	start   uint64   // what the total starts from, unless it is byZeros
	depth   int      // bits in the total
	maxCost int64
	// A total that is byZeros starts from the code's count of clear bits, and
	// the cost is offset + sign·total.
	byZeros      bool
	offset, sign int64
}

// term adds or subtracts 2^level for each of some planes in which a code is set.
type term struct {
	level    int
	subtract bool
	end      int // of its planes in lists
}

// SetDistance makes the cost a complete probe's Hamming distance. With z(c)
// the clear bits of a code, and |p| the set bits of the probe,
//
//	distance = N + |p| − (z(c) + 2·|c ∧ p|) = |p| − N + (z(c) + 2·|c ∧ ¬p|),
//
// so it is enough to read the planes where the probe has its rarer bit.
func (s *Sum) SetDistance(signs pattern.Bits, length int) {
	weight := signs.Weight()
	if 2*weight <= length {
		s.SetOverlap(1, signs, length)
		s.offset -= int64(weight)
		s.maxCost = int64(length)
		return
	}
	*s = Sum{terms: s.terms[:0], lists: s.lists[:0], maxCost: int64(length), byZeros: true}
	s.depth = bits.Len(uint(2*length - weight))
	s.offset = int64(weight - length)
	s.sign = 1
	s.addTerm(1, false, length, func(w int) uint64 { return ^signs[w] })
}

// SetOverlap makes the cost |c| + 2^level·(|p| − |c ∧ p|): the code's set bits, and
// a penalty for each of the probe's that it lacks. The level is at least 1.
func (s *Sum) SetOverlap(level int, signs pattern.Bits, length int) {
	weight := signs.Weight()
	*s = Sum{terms: s.terms[:0], lists: s.lists[:0], byZeros: true, sign: -1}
	s.offset = int64(length + weight<<level)
	s.maxCost = s.offset
	s.depth = bits.Len(uint(length + weight<<level - weight))
	s.addTerm(level, false, length, func(w int) uint64 { return signs[w] })
}

// Reset starts a sum of mismatches, which costs nothing so far.
func (s *Sum) Reset() { *s = Sum{terms: s.terms[:0], lists: s.lists[:0], depth: 1, sign: 1} }

// AddMismatches adds 2^level to the cost for each of some positions at which
// a code differs from signs.
func (s *Sum) AddMismatches(level int, positions, signs pattern.Bits, length int) {
	ones := s.addTerm(level, true, length, func(w int) uint64 { return positions[w] & signs[w] })
	zeros := s.addTerm(level, false, length, func(w int) uint64 { return positions[w] &^ signs[w] })
	s.start += uint64(ones) << level
	s.maxCost += int64(ones+zeros) << level
	s.depth = max(1, bits.Len64(uint64(s.maxCost)))
}

// Planes returns how many planes the sum reads.
func (s *Sum) Planes() int { return len(s.lists) }

// addTerm lists the planes whose bits are set in a pattern, and counts them.
func (s *Sum) addTerm(level int, subtract bool, length int, word func(int) uint64) int {
	lists := s.lists
	for w := range pattern.Words(length) {
		set := bits.Reverse64(word(w))
		if rest := length - 64*w; rest < 64 {
			set &= 1<<rest - 1
		}
		for ; set != 0; set &= set - 1 {
			lists = append(lists, uint32(64*w+bits.TrailingZeros64(set)))
		}
	}
	count := len(lists) - len(s.lists)
	if count == 0 {
		return 0
	}
	for len(lists)%simd.PlaneGroup != 0 {
		lists = append(lists, uint32(length)) // the empty plane
	}
	s.lists = lists
	s.terms = append(s.terms, term{level, subtract, len(lists)})
	return count
}

// bound selects the totals of the codes that cost at most limit.
func (s *Sum) bound(limit int64) simd.Bound {
	switch {
	case limit < 0 || limit >= s.maxCost:
		return simd.Bound{Limit: math.MaxUint64, Negate: limit >= 0} // no total is greater
	case s.sign > 0:
		return simd.Bound{Limit: uint64(limit - s.offset), Negate: true}
	}
	return simd.Bound{Limit: uint64(min(s.offset-limit-1, 1<<s.depth-1))}
}
