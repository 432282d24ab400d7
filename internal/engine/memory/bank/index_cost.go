package bank

import (
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// These costs are rough, and in nanoseconds. Only their ratios matter.
const (
	scannedBitCost  = 0.0003 // for each probe of a scan
	fetchedBitCost  = 0.0014 // for all of them together
	scannedCodeCost = 0.015  // for each probe, besides the code's bits
	bucketCost      = 30
	entryCost       = 0.3
	rowCost         = 12 // for an entry that passes the second test
	rowWordCost     = 5  // and for each word of its code
	buildCost       = 5  // for each code in each table
)

const (
	minIndexedCodes = 1 << 15
	maxQuota        = 4 // beyond it the buckets are too many
	// An index is built once it would have saved this share of its cost: a few
	// such searches are a sure sign of more.
	buildEagerness = 1.0 / 8
)

// scanCost estimates what a scan of so many positions costs each of so many probes.
func (g *geometry) scanCost(positions, probes int) float64 {
	perBit := scannedBitCost + fetchedBitCost/float64(probes)
	return float64(g.codes) * (scannedCodeCost + perBit*float64(positions))
}

// candidateCost is that of comparing a probe with a code that has passed both tests.
func (g *geometry) candidateCost() float64 {
	return rowCost + rowWordCost*float64(pattern.Words(g.length))
}

func (g *geometry) buildCost() float64 { return buildCost * float64(g.codes) * float64(g.chunks) }

// lookupCost estimates what a lookup among random codes costs. It is infinite
// for a radius that the index cannot serve.
func (g *geometry) lookupCost(radius int) float64 {
	if g.chunks < 2 || radius < 0 || radius >= maxQuota*g.chunks {
		return math.Inf(1)
	}
	covered, tested := g.secondTest()
	allowed := ceilDiv(covered*(radius+1), g.chunks) - 1 // errors in both tests together
	entries := float64(g.codes >> g.keyBits)
	// The chunks that have more than so many errors in their quota each open
	// the buckets at that distance.
	var cost float64
	keys := 1.0
	for errors := 0; errors*g.chunks <= radius; errors++ {
		buckets := keys * float64(min(g.chunks, radius+1-errors*g.chunks))
		passing := shareWithin(allowed-errors, bits.OnesCount32(tested))
		cost += buckets * (bucketCost + entries*(entryCost+passing*g.candidateCost()))
		keys *= float64(g.keyBits-errors) / float64(errors+1)
	}
	return cost
}

// shareWithin returns the share of all patterns of some length that lie within a distance of any one.
func shareWithin(distance, length int) float64 {
	var within float64
	patterns := 1.0
	for d := 0; d <= distance; d++ {
		within += patterns
		patterns *= float64(length-d) / float64(d+1)
	}
	return math.Ldexp(within, -length)
}

// saving estimates how much less than a scan the tasks would cost with the
// segment's index.
func (s *segment) saving(tasks []*task) float64 {
	if s.shape.Kind == pattern.Analogue || s.count < minIndexedCodes {
		return 0
	}
	g := geometryOf(s)
	scan, total := g.scanCost(g.length, len(tasks)), 0.0
	for _, t := range tasks {
		total += max(0, scan-g.lookupCost(t.radius()))
	}
	return total
}

// radius returns the distance that the bounds allow, over every position.
func (t *task) radius() int {
	q, length := t.query, t.codes.shape.Length
	switch {
	case t.probe.Known == nil && q.MaxDistance != nil:
		return *q.MaxDistance
	case isPlain(t.probe) && q.MinCorrelation != nil:
		return int(math.Ceil(float64(length) * (1 - clampCosine(*q.MinCorrelation)) / 2))
	}
	return length
}
