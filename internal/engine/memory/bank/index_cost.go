package bank

import (
	"math"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// These costs are rough, and in nanoseconds. Only their ratios matter.
const (
	scannedBitCost = 0.0003 // for each probe of a scan
	fetchedBitCost = 0.0014 // for all of them together
	bucketCost     = 15
	entryCost      = 0.3
	candidateCost  = 10
	buildCost      = 5 // for each code in each table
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
	return (scannedBitCost + fetchedBitCost/float64(probes)) * float64(g.codes) * float64(positions)
}

func (g *geometry) buildCost() float64 { return buildCost * float64(g.codes) * float64(g.chunks) }

// lookupCost estimates what a lookup among random codes costs. It is infinite
// for a radius that the index cannot serve.
func (g *geometry) lookupCost(radius int) float64 {
	if g.chunks < 2 || radius < 0 || radius >= maxQuota*g.chunks {
		return math.Inf(1)
	}
	// The chunks that have more than so many errors in their quota each open
	// the buckets at that distance.
	var buckets float64
	keys := 1.0
	for errors := 0; errors*g.chunks <= radius; errors++ {
		buckets += keys * float64(min(g.chunks, radius+1-errors*g.chunks))
		keys *= float64(g.keyBits-errors) / float64(errors+1)
	}
	return buckets * (bucketCost + entryCost*float64(g.codes>>g.keyBits))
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
