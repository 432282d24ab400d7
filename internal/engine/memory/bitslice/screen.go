package bitslice

import (
	"math/bits"

	"github.com/engram/engram/internal/engine/simd"
)

// Screen works out the distances of many complete probes together, a few columns
// at a time, so that each plane is read into the first-level cache only once.
type Screen struct {
	kernel simd.Screen
	sums   []*Sum
	costs  Costs
}

// Reset prepares for some sums that SetDistance made. Until its SetLimit, a probe finds nothing.
func (s *Screen) Reset(length int, sums []*Sum) {
	lists := make([][]uint32, len(sums))
	for i, sum := range sums {
		lists[i] = sum.lists
	}
	s.sums = sums
	s.kernel.Reset(length, bits.Len(uint(length+length/2)), lists)
}

// SetLimit says what distance is of use to a probe from now on.
func (s *Screen) SetLimit(probe int, limit int64) {
	s.kernel.SetBound(probe, s.sums[probe].bound(limit))
}

// Run calls found with a probe's costs in the columns [from, to), wherever they
// hold a code within its limit. The costs last until found returns.
func (s *Screen) Run(block *Block, found func(probe, from, to int, costs *Costs)) {
	s.kernel.Run(block.bits.Slice(0, block.length), block.zeros, func(probe, column int, totals simd.Planes) {
		s.costs.sum = s.sums[probe]
		s.costs.totals = totals
		found(probe, column, column+totals.Columns(), &s.costs)
	})
}
