package bank

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Query says which hits a search wants. Its bounds are inclusive.
type Query struct {
	TopK           int      // the most hits for each probe
	MaxDistance    *int     // if set; it means nothing to an analogue network
	MinCorrelation *float64 // if set
	// BestOnly wants only the hits that tie for best. A near hit then proves
	// that nothing farther matters, which an index can confirm without a scan.
	BestOnly bool
}

func (q Query) bounded() bool { return q.MaxDistance != nil || q.MinCorrelation != nil }

// task is the search for one probe, and in the end its hits.
type task struct {
	codes *Snapshot
	probe pattern.Probe
	query Query
	hits  []Hit
}

// Search returns each probe's best codes, by correlation and then by id. The
// result is exact. The probes must fit the snapshot's shape, and the only
// error is that of ctx.
func (s *Snapshot) Search(ctx context.Context, probes []pattern.Probe, q Query) ([][]Hit, error) {
	results := make([][]Hit, len(probes))
	if s.count == 0 || len(probes) == 0 || q.TopK < 1 {
		return results, ctx.Err()
	}
	tasks := s.newTasks(probes, q)
	switch {
	case q.bounded():
		s.run(ctx, tasks)
	case q.BestOnly:
		s.runNearestFirst(ctx, tasks)
	default:
		s.runAboveFloors(ctx, tasks)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for i, t := range tasks {
		results[i] = t.hits
	}
	s.expectReads(results)
	return results, nil
}

// expectReads prepares for the caller to read each best code. From planes that
// costs a cache miss a position, as much as a batch spends on scanning ten
// thousand codes. So a network of few, long codes gets its rows once they would have paid.
func (s *Snapshot) expectReads(results [][]Hit) {
	const (
		leastLength   = 512
		mostCodes     = 1 << 18
		readsPerBuild = 1.0 / 64 // for each code
	)
	if s.shape.Kind == pattern.Analogue || s.shape.Length < leastLength || s.positions() > mostCodes {
		return
	}
	for _, hits := range results {
		if len(hits) == 0 || hits[0].segment.readyRows() != nil {
			continue
		}
		if in := hits[0].segment; float64(in.rowsMissed.Add(1)) > readsPerBuild*float64(in.count) {
			in.rowsWithin(s.shared.budget)
		}
	}
}

func (s *Snapshot) newTasks(probes []pattern.Probe, q Query) []*task {
	all := make([]task, len(probes))
	tasks := make([]*task, len(probes))
	for i, probe := range probes {
		all[i] = task{codes: s, probe: probe, query: q}
		tasks[i] = &all[i]
	}
	return tasks
}

// run finds the tasks' hits, unless ctx ends.
func (s *Snapshot) run(ctx context.Context, tasks []*task) {
	indexes := s.indexesFor(ctx, tasks)
	if len(indexes) == 0 && s.SharesScans(len(tasks)) {
		s.shared.scans.run(ctx, tasks, groupProbes(s.shape.Length), scan)
		return
	}
	newPass(tasks, indexes).run(ctx)
}

func scan(ctx context.Context, tasks []*task) { newPass(tasks, nil).run(ctx) }

// scanBytes is about how much memory one probe's scan covers.
func (s *Snapshot) scanBytes() int { return s.positions() * scannedBytes(s.shape) }

// positions counts the codes in the snapshot's segments, live or not.
func (s *Snapshot) positions() int {
	codes := 0
	for i := range s.parts {
		codes += s.parts[i].count
	}
	return codes
}

// partOf returns the snapshot's view of a segment, or nil if it has none.
func (s *Snapshot) partOf(of *segment) *part {
	i := slices.IndexFunc(s.parts, func(p part) bool { return p.segment == of })
	if i < 0 {
		return nil
	}
	return &s.parts[i]
}
