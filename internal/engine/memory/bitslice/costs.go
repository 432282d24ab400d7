package bitslice

import (
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/simd"
)

// Costs is a Sum worked out for the codes of a block.
type Costs struct {
	sum     *Sum
	storage simd.Planes
	totals  simd.Planes
	chosen  bitset.Set
}

// Compute works out a sum for a block.
func (c *Costs) Compute(s *Sum, block *Block) {
	depth := s.depth
	if len(s.terms) > 0 {
		depth = max(depth, s.terms[len(s.terms)-1].level+simd.MinSumDepth)
	}
	c.storage.Reshape(depth, block.Columns())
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

// Of returns what code i costs.
func (c *Costs) Of(i int) int64 {
	return c.sum.offset + c.sum.sign*int64(c.totals.Number(0, c.sum.depth, i))
}

// Within returns those among some codes that cost at most limit, or nil if there
// are none. The set lasts until the next call.
func (c *Costs) Within(among bitset.Set, limit int64) bitset.Set {
	c.chosen = flat.Resize(c.chosen, len(among))
	if !simd.Exceeding(c.chosen, among, c.totals, c.sum.bound(limit)) {
		return nil
	}
	return c.chosen
}

// Cheapest is Within, but may leave out a code if at least n others are cheaper
// by more than slack. It bisects, so no code is looked at singly.
func (c *Costs) Cheapest(among bitset.Set, limit int64, n int, slack int64) bitset.Set {
	plenty := n + n/4 + 2
	if chosen := c.Within(among, limit); chosen.Len() <= plenty {
		return chosen
	}
	// The limit scant chooses under n codes, and enough chooses n or more.
	scant := int64(-1)
	enough := min(limit, c.sum.maxCost)
	for enough-scant > 1+slack/4 {
		middle := (scant + enough) / 2
		count := c.Within(among, middle).Len()
		if count < n {
			scant = middle
			continue
		}
		enough = middle
		if count <= plenty {
			break
		}
	}
	return c.Within(among, min(limit, enough+slack))
}
