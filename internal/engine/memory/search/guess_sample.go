package search

import (
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitset"
)

const (
	// With fewer hits wanted, a ranking's own floor rises soon enough.
	minSampledTopK = 100
	// A sample is one block in so many, and in a large network even fewer.
	sampleStride    = 32
	maxSampleBlocks = 8
)

// sampledFloors guesses floors for tasks that want many hits, or returns nil. A scan for the
// best k of n codes takes in k·ln(n/k) that it drops later. So a scan of a few blocks
// first gives each task a floor that somewhat more than k codes should reach.
func sampledFloors(ctx context.Context, tasks []*task) []float64 {
	if len(tasks) == 0 {
		return nil
	}
	codes := tasks[0].codes
	limits := tasks[0].limits
	if limits.TopK < minSampledTopK || limits.MinScore != nil || limits.MaxDistance != nil {
		return nil
	}
	sample := someBlocks(codes)
	if sample.Len() == 0 || sample.Len() > codes.Len()/8 {
		return nil
	}
	// The number of the best k that lie in the sample is about Poisson.
	expected := float64(limits.TopK) * float64(sample.Len()) / float64(codes.Len())
	rank := int(expected+3*math.Sqrt(expected)) + 3
	for _, t := range tasks {
		t.codes = sample
		t.limits.TopK = rank
		t.Best.Reset(t.limits)
	}
	pass(ctx, tasks, false)
	floors := make([]float64, len(tasks))
	for i, t := range tasks {
		t.Best.Sorted()
		floors[i] = t.Best.Floor()
		t.codes = codes
		t.limits = limits
		t.Best.Reset(limits)
	}
	return floors
}

// someBlocks returns the codes of a few blocks, evenly spread.
func someBlocks(codes *bank.Snapshot) *bank.Snapshot {
	blocks := 0
	for _, part := range codes.Parts() {
		blocks += part.Blocks()
	}
	stride := max(sampleStride, blocks/maxSampleBlocks)
	var sets []bitset.Set
	seen := 0
	for _, part := range codes.Parts() {
		set := part.LiveSet()
		for block := range slices.Chunk(set, part.BlockCodes()/64) {
			if seen%stride != 0 {
				clear(block)
			}
			seen++
		}
		sets = append(sets, set)
	}
	return codes.Subset(sets)
}
