package bank

import (
	"context"
	"math"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
)

// Sweep asks for the analogue codes that may reach a floor, by a measure that
// ignores the signs: see [Variances] and [InReach]. Many sweeps in one call read the
// codes together, and so cost far less than each alone. They must be in one bank.
type Sweep struct {
	Codes *Snapshot
	Probe pattern.Probe
	Floor float64
}

// Taker is given what a sweep finds, with the sweep's number, until it wants no more.
// Calls for different sweeps may overlap in time.
type Taker[T any] func(sweep int, found T) (more bool)

// sweeper is a sweep under way.
type sweeper struct {
	*analogueMatcher
	*part  // the segment that it has come to
	number int
}

func (s *sweeper) stop()         { s.floor = math.Inf(1) }
func (s *sweeper) stopped() bool { return math.IsInf(s.floor, 1) }

// blockVisit takes some sweepers, at most boundedProbes, through a block in which each has live codes.
type blockVisit func(w *workspace, block int, sweepers []sweeper)

// sweepInGroups takes each group of sweeps through the codes, with a visit of its own.
func sweepInGroups(ctx context.Context, sweeps []Sweep, newVisit func() blockVisit) error {
	groups := ceilDiv(len(sweeps), boundedProbes)
	return parallel.Do(ctx, groups, func(_, group int) {
		first := group * len(sweeps) / groups
		end := (group + 1) * len(sweeps) / groups
		sweepGroup(ctx, sweeps[first:end], first, newVisit())
	})
}

func sweepGroup(ctx context.Context, sweeps []Sweep, first int, visit blockVisit) {
	tasks := make([]*task, len(sweeps))
	for i, s := range sweeps {
		tasks[i] = &task{codes: s.Codes, probe: s.Probe, query: Query{MinCorrelation: &s.Floor}}
	}
	w := newWorker(tasks)
	defer w.release()
	for _, span := range newPass(tasks, nil).spans {
		var sweepers []sweeper
		for i, t := range tasks {
			if p := t.codes.partOf(span.segment); p != nil {
				sweepers = append(sweepers, sweeper{w.matchers[i].(*analogueMatcher), p, first + i})
			}
		}
		for block := 0; block < span.to && ctx.Err() == nil; block++ {
			present := partition(sweepers, func(s sweeper) bool { return !s.stopped() && !s.live[block].empty() })
			if present > 0 {
				visit(&w.workspace, block, sweepers[:present])
			}
		}
	}
}
