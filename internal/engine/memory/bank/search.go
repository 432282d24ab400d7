package bank

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
)

// Query says which hits a search wants. Its bounds are inclusive.
type Query struct {
	TopK           int      // the most hits for each probe
	MaxDistance    *int     // if set; it means nothing to an analogue network
	MinCorrelation *float64 // if set
}

const (
	// A group's probes visit the blocks together. Its size is bounded so that
	// their recipes share the cache with a block.
	maxGroupProbes    = 256
	maxGroupPositions = 1 << 19
	// Each core takes groups of its own if they can be this large.
	minGroupProbes = 16
	// A search that scans fewer bytes is over before another core has woken.
	minSharedBytes = 4 << 20
)

// Search returns each probe's best codes, by correlation and then by id. The
// result is exact. The probes must fit the snapshot's shape, and the only
// error is that of ctx.
func (s *Snapshot) Search(ctx context.Context, probes []pattern.Probe, q Query) ([][]Hit, error) {
	results := make([][]Hit, len(probes))
	if s.count == 0 || len(probes) == 0 || q.TopK < 1 {
		return results, ctx.Err()
	}
	j := search{Snapshot: s, query: q, indexes: s.indexesFor(ctx, probes, q)}
	bytes := s.scanBytes()
	group, cores := min(maxGroupProbes, maxGroupPositions/s.shape.Length), parallel.Cores()
	switch {
	case len(probes) <= group && (cores == 1 || len(probes)*bytes < minSharedBytes):
		j.alone(ctx, probes, results)
	case len(probes) >= cores*minGroupProbes || len(probes) > group || bytes < minSharedBytes:
		j.shareProbes(ctx, probes, results, ceilDiv(len(probes), cores*ceilDiv(len(probes), cores*group)))
	default:
		j.shareBlocks(ctx, probes, results)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return results, nil
}

// scanBytes is about how much memory one probe's scan covers.
func (s *Snapshot) scanBytes() int {
	codeBytes := patternBytes(s.shape)
	if s.shape.Kind == pattern.Analogue {
		codeBytes = s.shape.Length
	}
	return s.positions() * codeBytes
}

// positions counts the codes in the snapshot's segments, live or not.
func (s *Snapshot) positions() int {
	codes := 0
	for i := range s.parts {
		codes += s.parts[i].count
	}
	return codes
}

type search struct {
	*Snapshot
	query   Query
	indexes []*index // for each part; nil if there is none at all
}

// whole returns the span of part i.
func (j search) whole(i int) span {
	s := span{part: &j.parts[i], to: j.parts[i].blocks()}
	if j.indexes != nil {
		s.index = j.indexes[i]
	}
	return s
}

// alone does the search on the calling goroutine.
func (j search) alone(ctx context.Context, probes []pattern.Probe, results [][]Hit) {
	w := j.newWorker(probes, j.query)
	for i := range j.parts {
		w.visit(ctx, j.whole(i))
	}
	w.deliver(results)
}

// shareProbes has the cores take a group of probes at a time.
func (j search) shareProbes(ctx context.Context, probes []pattern.Probe, results [][]Hit, group int) {
	_ = parallel.Do(ctx, ceilDiv(len(probes), group), func(_, task int) { // Search reports ctx's error
		from, to := task*group, min(len(probes), (task+1)*group)
		j.alone(ctx, probes[from:to], results[from:to])
	})
}

// shareBlocks has the cores take a span at a time, for all the probes. Spans
// start long, which suits prefetching, and end short, so that the cores end together.
func (j search) shareBlocks(ctx context.Context, probes []pattern.Probe, results [][]Hit) {
	var spans []span
	left := 0
	for i := range j.parts {
		left += j.parts[i].blocks()
	}
	for i := range j.parts {
		whole := j.whole(i)
		if whole.index != nil {
			spans = append(spans, whole)
			left -= whole.to
			continue
		}
		for from := 0; from < whole.to; {
			n := min(whole.to-from, max(2, left/(2*parallel.Cores())))
			spans = append(spans, span{part: whole.part, from: from, to: from + n})
			from += n
			left -= n
		}
	}
	workers := make([]*worker, parallel.Cores())
	workers[0] = j.newWorker(probes, j.query)
	_ = parallel.Do(ctx, len(spans), func(core, task int) { // Search reports ctx's error
		if workers[core] == nil {
			workers[core] = j.newWorker(probes, j.query)
		}
		workers[core].visit(ctx, spans[task])
	})
	for _, other := range workers[1:] {
		if other != nil {
			workers[0].absorb(other)
		}
	}
	workers[0].deliver(results)
}
