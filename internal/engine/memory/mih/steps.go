package mih

import (
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Steps estimates the work of a search.
type Steps struct {
	Buckets    float64 // that pass the first test
	Entries    float64 // in those buckets
	Candidates float64 // that pass the second test, and are compared whole
	Sorted     float64 // entries put into tables
}

// LookupSteps returns those of one probe. The geometry must serve the radius.
func (g *Geometry) LookupSteps(radius int) Steps {
	covered, tested := g.secondTest()
	allowed := flat.CeilDiv(covered*(radius+1), g.chunks) - 1
	var steps Steps
	keys := 1.0
	inBucket := float64(g.codes) * math.Pow(1-g.differ, float64(g.keyBits))
	// Each chunk with more than so many errors in its quota opens the buckets at that distance.
	for errors := 0; errors*g.chunks <= radius; errors++ {
		buckets := keys * float64(min(g.chunks, radius+1-errors*g.chunks))
		steps.Buckets += buckets
		steps.Entries += buckets * inBucket
		steps.Candidates += buckets * inBucket * g.shareWithin(allowed-errors, bits.OnesCount32(tested))
		keys *= float64(g.keyBits-errors) / float64(errors+1)
		inBucket *= g.differ / (1 - g.differ)
	}
	return steps
}

// BuildSteps returns those of filling every table once.
func (g *Geometry) BuildSteps() Steps { return Steps{Sorted: float64(g.chunks) * float64(g.codes)} }

// shareWithin returns the chance that two codes differ in at most so many of some positions.
func (g *Geometry) shareWithin(errors, positions int) float64 {
	within := 0.0
	exactly := math.Pow(1-g.differ, float64(positions))
	for n := 0; n <= min(errors, positions); n++ {
		within += exactly
		exactly *= float64(positions-n) / float64(n+1) * g.differ / (1 - g.differ)
	}
	return within
}

// measureCrowding sets differ from how often a sample of the rows share a key.
func (g *Geometry) measureCrowding(rows []uint64) {
	const most = 1024
	stride := flat.CeilDiv(g.codes, most)
	sampled := flat.CeilDiv(g.codes, stride)
	counts := make([]uint16, 1<<g.keyBits)
	shared := 0
	for chunk := range g.chunks {
		clear(counts)
		for i := range sampled {
			key, _ := g.split(flat.Row(rows, pattern.Words(g.length), i*stride), chunk)
			shared += int(counts[key])
			counts[key]++
		}
	}
	share := float64(shared) / float64(max(1, g.chunks*sampled*(sampled-1)/2))
	g.differ = min(0.5, 1-math.Pow(share, 1/float64(g.keyBits)))
}
