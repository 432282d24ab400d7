package search

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Shifts returns how many shifts each code is tried at.
func (q Query) Shifts(shape pattern.Shape) int { return min(2*q.MaxShift+1, shape.Length) }

// nthShift counts 0, 1, −1, 2, −2, so that of shifts that tie the least comes first.
func nthShift(n int) int {
	if n%2 == 1 {
		return (n + 1) / 2
	}
	return -n / 2
}

// findShifted turns each probe back by each shift, which is the same as turning the
// codes forward, and searches for them all as a batch.
func findShifted(ctx context.Context, codes *bank.Snapshot, probes []pattern.Probe, q Query, limits measure.Limits, hits [][]Hit) {
	shifts := q.Shifts(codes.Shape())
	total := len(probes) * shifts
	size := GroupSize(codes, limits.TopK)
	for first := 0; first < total && ctx.Err() == nil; first += size {
		turned := make([]pattern.Probe, min(size, total-first))
		for i := range turned {
			turned[i] = probes[(first+i)/shifts].Rolled(codes.Shape().Length, -nthShift((first+i)%shifts))
		}
		found := make([][]Hit, len(turned))
		findAll(ctx, codes, turned, limits, found)
		for i, more := range found {
			for j := range more {
				more[j].Shift = nthShift((first + i) % shifts)
			}
			probe := (first + i) / shifts
			hits[probe] = merge(hits[probe], more, limits.TopK)
		}
	}
}

// merge returns the best of two lists of hits, with each code once. If a code
// ties with itself, the earlier list's hit is kept.
func merge(earlier, later []Hit, size int) []Hit {
	if len(later) == 0 || len(earlier) == size && CompareHits(earlier[size-1], later[0]) <= 0 {
		return earlier
	}
	merged := make([]Hit, 0, min(size, len(earlier)+len(later)))
	listed := make(map[string]bool, cap(merged))
	for len(merged) < size && len(earlier)+len(later) > 0 {
		from := &later
		if len(later) == 0 || len(earlier) > 0 && CompareHits(earlier[0], later[0]) <= 0 {
			from = &earlier
		}
		hit := (*from)[0]
		*from = (*from)[1:]
		if !listed[hit.ID] {
			listed[hit.ID] = true
			merged = append(merged, hit)
		}
	}
	return merged
}
