package bank

import (
	"context"
	"math"
	"slices"
)

const (
	// With fewer hits wanted, a ranking's own floor rises soon enough.
	minSampledTopK = 100
	// A sample is one block in so many, and in a large network even fewer.
	sampleStride    = 32
	maxSampleBlocks = 8
)

// runAboveFloors is run for tasks that have one query, with no bounds. A scan for
// the best k of n codes takes in k·ln(n/k) that it drops later. So if k is large,
// a sample first gives each probe a floor that somewhat more than k codes should
// reach. A probe that then finds fewer is searched again without one.
func (s *Snapshot) runAboveFloors(ctx context.Context, tasks []*task) {
	q := tasks[0].query
	if q.TopK >= minSampledTopK {
		s.guessFloors(ctx, tasks, q.TopK)
	}
	s.run(ctx, tasks)

	var short []*task
	for _, t := range tasks {
		if t.query.bounded() && len(t.hits) < q.TopK {
			t.query = q
			short = append(short, t)
		}
	}
	if len(short) > 0 {
		s.run(ctx, short)
	}
}

func (s *Snapshot) guessFloors(ctx context.Context, tasks []*task, topK int) {
	sample := s.someBlocks()
	if sample.count == 0 || sample.count > s.count/8 {
		return
	}
	// The number of the best k that lie in the sample is about Poisson.
	expected := float64(topK) * float64(sample.count) / float64(s.count)
	rank := int(expected+3*math.Sqrt(expected)) + 3
	trials := make([]*task, len(tasks))
	for i, t := range tasks {
		trials[i] = &task{codes: sample, probe: t.probe, query: Query{TopK: rank}}
	}
	scan(ctx, trials)
	for i, trial := range trials {
		if len(trial.hits) == rank {
			tasks[i].query.MinCorrelation = &trial.hits[rank-1].Correlation
		}
	}
}

// someBlocks returns the codes of a few blocks, evenly spread.
func (s *Snapshot) someBlocks() *Snapshot {
	blocks := 0
	for _, p := range s.parts {
		blocks += p.blocks()
	}
	stride := max(sampleStride, blocks/maxSampleBlocks)
	sample := s.view()
	seen := 0
	for _, p := range s.parts {
		p.live = slices.Clone(p.live)
		before := sample.count
		for block := range p.live {
			if seen%stride != 0 {
				p.live[block] = nil
			}
			sample.count += p.live[block].count()
			seen++
		}
		if sample.count > before {
			sample.parts = append(sample.parts, p)
		}
	}
	return sample
}
