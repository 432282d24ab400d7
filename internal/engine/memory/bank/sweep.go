package bank

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
)

// Sweep asks for the analogue codes that may reach a floor, by a measure that ignores
// the signs: see [Variances] and [InReach]. The sweeps of one call must be in one
// bank. They read the codes together, as do those of calls that wait for each other.
type Sweep[T float32 | float64] struct {
	Codes *Snapshot
	Probe pattern.Probe
	Floor float64
	// Take is given what is found, until it wants no more. It may run on another
	// goroutine, beside those of other sweeps, and may not keep the slice.
	Take func(found []T) (more bool)
}

// sweeper is a sweep under way.
type sweeper[T float32 | float64] struct {
	Sweep[T]
	*analogueMatcher
	*part   // the segment that it has come to, if its snapshot has that
	stopped bool
	overlap overlap // for variances
}

func (s *sweeper[T]) give(found []T) { s.stopped = !s.Take(found) }

// blockVisit takes some sweepers, at most boundedProbes, through a block in which each has live codes.
type blockVisit[T float32 | float64] func(w *workspace, block int, sweepers []*sweeper[T])

// runSweeps takes the sweeps through the codes in groups, or through the queue if they are few.
func runSweeps[T float32 | float64](
	ctx context.Context, sweeps []Sweep[T], queue *scanQueue[Sweep[T]], visit blockVisit[T],
) error {
	if sweeps[0].Codes.SharesScans(len(sweeps)) {
		queue.run(ctx, sweeps, boundedProbes, visit.sweep)
		return ctx.Err()
	}
	size := ceilDiv(len(sweeps), ceilDiv(len(sweeps), boundedProbes))
	groups := slices.Collect(slices.Chunk(sweeps, size))
	return parallel.Do(ctx, len(groups), func(_, i int) { visit.sweep(ctx, groups[i]) })
}

// sweep takes a group to each block in turn.
func (visit blockVisit[T]) sweep(ctx context.Context, group []Sweep[T]) {
	tasks := make([]*task, len(group))
	for i, s := range group {
		tasks[i] = &task{codes: s.Codes, probe: s.Probe, query: Query{MinCorrelation: &s.Floor}}
	}
	w := newWorker(tasks)
	defer w.release()
	sweepers := make([]*sweeper[T], len(group))
	for i, s := range group {
		sweepers[i] = &sweeper[T]{Sweep: s, analogueMatcher: w.matchers[i].(*analogueMatcher)}
	}
	for _, span := range newPass(tasks, nil).spans {
		for _, s := range sweepers {
			s.part = s.Codes.partOf(span.segment)
		}
		for block := 0; block < span.to && ctx.Err() == nil; block++ {
			present := partition(sweepers, func(s *sweeper[T]) bool {
				return !s.stopped && s.part != nil && !s.live[block].empty()
			})
			if present > 0 {
				visit(&w.workspace, block, sweepers[:present])
			}
		}
	}
}

// allSparse reports whether filters have left the sweepers so few codes that they are best read one by one.
func allSparse[T float32 | float64](sweepers []*sweeper[T]) bool {
	return !slices.ContainsFunc(sweepers, func(s *sweeper[T]) bool { return !s.sparse })
}
