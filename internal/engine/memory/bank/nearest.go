package bank

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/parallel"
)

// lookupShare is the most of a scan's cost to stake on a lookup that may find nothing.
const lookupShare = 1.0 / 3

// runNearestFirst is run for tasks that want only the best hits, with no bounds.
// Where an index has a code near a probe, that code's distance bounds the search,
// which the indexes then answer. The other probes are scanned, and those that
// turn out to have a near code count towards building the indexes.
func (s *Snapshot) runNearestFirst(ctx context.Context, tasks []*task) {
	if slices.ContainsFunc(s.parts, func(p part) bool { return p.index.ready.Load() != nil }) {
		_ = parallel.Do(ctx, ceilDiv(len(tasks), minLookupGroup), func(_, i int) { // Search reports ctx's error
			l := lookups.Get().(*lookup)
			defer lookups.Put(l)
			for _, t := range tasks[i*minLookupGroup : min(len(tasks), (i+1)*minLookupGroup)] {
				s.boundByNearCode(l, t, len(tasks))
			}
		})
	}
	s.run(ctx, tasks)

	var near []*task
	for _, t := range tasks {
		if !t.query.bounded() && len(t.hits) > 0 && isPlain(t.probe) && t.hits[0].withinReach(len(tasks)) {
			t.query.MaxDistance = &t.hits[0].Distance
			near = append(near, t)
		}
	}
	s.noteSavings(near)
}

// withinReach reports whether boundByNearCode would find the hit, given an index.
func (h Hit) withinReach(probes int) bool {
	g := geometryOf(h.segment)
	return g.codes >= minIndexedCodes && g.chunks >= 2 && g.worthTrying(h.Distance/g.chunks+1, probes)
}

// worthTrying reports whether a lookup with so large a quota for every chunk is
// cheap, beside the scan that it may save one of so many probes.
func (g *geometry) worthTrying(quota, probes int) bool {
	return g.lookupCost(quota*g.chunks-1) <= lookupShare*g.scanCost(g.length, probes)
}

// boundByNearCode widens its lookups until one finds a code, or they cost too much.
func (s *Snapshot) boundByNearCode(l *lookup, t *task, probes int) {
	if !isPlain(t.probe) {
		return
	}
	for quota := 1; quota <= maxQuota; quota++ {
		for i := range s.parts {
			p := &s.parts[i]
			x := p.index.ready.Load()
			if x == nil || !x.worthTrying(quota, probes) {
				continue
			}
			near, _ := l.within(x, t.probe.Signs, quota*x.chunks-1, lookupShare*x.scanCost(x.length, probes))
			if found := slices.IndexFunc(near, func(position uint32) bool { return p.has(int(position)) }); found >= 0 {
				t.query.MaxDistance = new(t.probe.Signs.Distance(x.row(int(near[found]))))
				return
			}
		}
	}
}
