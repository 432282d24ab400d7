package bank

import (
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// sum is a recipe for what each code of a block costs: a whole number, never
// negative, that is a weighted sum of the code's bits.
type sum struct {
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

// setDistance makes the cost a complete probe's Hamming distance. With z(c)
// the clear bits of a code, and |p| the set bits of the probe,
//
//	distance = N + |p| − (z(c) + 2·|c ∧ p|) = |p| − N + (z(c) + 2·|c ∧ ¬p|),
//
// so it is enough to read the planes where the probe has its rarer bit.
func (s *sum) setDistance(signs pattern.Bits, length int) {
	weight := signs.Weight()
	*s = sum{terms: s.terms[:0], lists: s.lists[:0], maxCost: int64(length), byZeros: true}
	s.depth = bits.Len(uint(length + min(weight, length-weight)))
	var flip uint64
	s.offset = int64(length + weight)
	s.sign = -1
	if 2*weight > length {
		s.offset = int64(weight - length)
		s.sign = 1
		flip = ^uint64(0)
	}
	s.addTerm(1, false, length, func(w int) uint64 { return signs[w] ^ flip })
}

// reset starts a sum of mismatches, which costs nothing so far.
func (s *sum) reset() { *s = sum{terms: s.terms[:0], lists: s.lists[:0], depth: 1, sign: 1} }

// addMismatches adds 2^level to the cost for each of some positions at which
// a code differs from signs.
func (s *sum) addMismatches(level int, positions, signs pattern.Bits, length int) {
	ones := s.addTerm(level, true, length, func(w int) uint64 { return positions[w] & signs[w] })
	zeros := s.addTerm(level, false, length, func(w int) uint64 { return positions[w] &^ signs[w] })
	s.start += uint64(ones) << level
	s.maxCost += int64(ones+zeros) << level
	s.depth = max(1, bits.Len64(uint64(s.maxCost)))
}

// addTerm lists the planes whose bits are set in a pattern, and counts them.
func (s *sum) addTerm(level int, subtract bool, length int, word func(int) uint64) int {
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
func (s *sum) bound(limit int64) simd.Bound {
	switch {
	case limit < 0 || limit >= s.maxCost:
		return simd.Bound{Limit: math.MaxUint64, Negate: limit >= 0} // no total is greater
	case s.sign < 0:
		return simd.Bound{Limit: uint64(s.offset - limit - 1)}
	}
	return simd.Bound{Limit: uint64(limit - s.offset), Negate: true}
}

// costs is a sum worked out for some codes, and a choice among them.
type costs struct {
	sum     *sum
	storage simd.Planes
	totals  simd.Planes
	chosen  mask
}

// compute works out a sum for some codes.
func (c *costs) compute(s *sum, block planes) {
	depth := s.depth
	if len(s.terms) > 0 {
		depth = max(depth, s.terms[len(s.terms)-1].level+simd.MinSumDepth)
	}
	c.storage.Reshape(depth, block.bits.Columns())
	c.sum = s
	c.totals = c.storage.Slice(0, s.depth)
	if s.byZeros {
		c.storage.Set(block.zeros)
	} else {
		c.totals.Fill(s.start)
	}
	start := 0
	for _, t := range s.terms {
		upper := c.storage.Slice(t.level, max(s.depth, t.level+simd.MinSumDepth))
		simd.AddPlanes(upper, block.bits, s.lists[start:t.end], t.subtract)
		start = t.end
	}
}

// adopt takes the totals of a sum from a screen.
func (c *costs) adopt(s *sum, totals simd.Planes) {
	c.sum = s
	c.totals = totals
}

// of returns what code i costs.
func (c *costs) of(i int) int64 {
	return c.sum.offset + c.sum.sign*int64(c.totals.Number(0, c.sum.depth, i))
}

// choose picks those among some codes that cost at most limit, and reports
// whether there are any.
func (c *costs) choose(among mask, limit int64) bool {
	c.chosen = resize(c.chosen, len(among))
	return simd.Exceeding(c.chosen, among, c.totals, c.sum.bound(limit))
}

// chooseBest is choose, but may leave out a code if at least n others are
// cheaper by more than slack. It bisects, so no code is looked at singly.
func (c *costs) chooseBest(among mask, limit int64, n int, slack int64) bool {
	if !c.choose(among, limit) {
		return false
	}
	plenty := n + n/4 + 2
	if c.chosen.count() <= plenty {
		return true
	}
	// The limit scant chooses under n codes, and enough chooses n or more.
	scant := int64(-1)
	enough := min(limit, c.sum.maxCost)
	for enough-scant > 1+slack/4 {
		middle := (scant + enough) / 2
		count := 0
		if c.choose(among, middle) {
			count = c.chosen.count()
		}
		if count < n {
			scant = middle
			continue
		}
		enough = middle
		if count <= plenty {
			break
		}
	}
	return c.choose(among, min(limit, enough+slack))
}

// resize returns a slice of n arbitrary elements, reusing s if it can.
func resize[S ~[]E, E any](s S, n int) S {
	if cap(s) < n {
		return make(S, n)
	}
	return s[:n]
}
