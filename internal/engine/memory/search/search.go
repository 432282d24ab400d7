package search

import (
	"context"
	"slices"
	"sort"
	"sync"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
)

// Query says which hits a search wants. Its bounds are inclusive.
type Query struct {
	TopK        int      // the most hits for each probe
	MinScore    *float64 // if set
	MaxDistance *int     // if set; it means nothing to an analogue network
	// BestOnly wants only the hits that tie for best, which can be far quicker.
	BestOnly bool
	// MaxShift has each code tried at every cyclic shift up to this, either way. A code is still one hit.
	MaxShift int
}

// Bounded reports whether either bound is set.
func (q Query) Bounded() bool { return q.MinScore != nil || q.MaxDistance != nil }

func (q Query) limits() measure.Limits {
	return measure.Limits{TopK: q.TopK, MinScore: q.MinScore, MaxDistance: q.MaxDistance, BestOnly: q.BestOnly}
}

// Search returns each probe's best codes, by score and then by id. A probe that is a
// stored code does not find itself. The probes must fit the codes' shape, and the only
// error is that of ctx.
func Search(ctx context.Context, codes *bank.Snapshot, probes []pattern.Probe, q Query) ([][]Hit, error) {
	results := make([][]Hit, len(probes))
	if codes.Len() == 0 || len(probes) == 0 || q.TopK < 1 {
		return results, ctx.Err()
	}
	limits := q.limits()
	if slices.ContainsFunc(probes, func(p pattern.Probe) bool { return p.ID != "" }) {
		// A stored probe is its own best hit, so the search must go past that.
		limits.TopK++
		limits.BestOnly = false
	}
	if q.Shifts(codes.Shape()) == 1 {
		findAll(ctx, codes, probes, limits, results)
	} else {
		findShifted(ctx, codes, probes, q, limits, results)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for i, probe := range probes {
		results[i] = q.trim(results[i], probe.ID)
	}
	return results, nil
}

// trim leaves the hits that the query wants, but for that on the probe's own id.
func (q Query) trim(hits []Hit, own string) []Hit {
	if own != "" {
		hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.ID == own })
	}
	if q.BestOnly {
		hits = hits[:sort.Search(len(hits), func(i int) bool { return hits[i].Score < hits[0].Score })]
	}
	return hits[:min(len(hits), q.TopK)]
}

// groupProbes returns the most probes that visit a block together. More would not share the cache with it.
func groupProbes(codes *bank.Snapshot) int {
	const mostProbes, mostPositions = 256, 1 << 19
	return min(mostProbes, mostPositions/codes.Shape().Length)
}

// findAll sets each probe's hits, unless ctx ends.
func findAll(ctx context.Context, codes *bank.Snapshot, probes []pattern.Probe, limits measure.Limits, hits [][]Hit) {
	// Every group reads all the codes from memory, so a core takes one of its own only if it is this large.
	const leastGroup = 64
	groups := flat.CeilDiv(len(probes), groupProbes(codes))
	if cores := parallel.Cores(); len(probes) >= cores*leastGroup {
		groups = flat.CeilDiv(groups, cores) * cores
	}
	if groups == 1 {
		findGroup(ctx, codes, probes, limits, hits, true)
		return
	}
	_ = parallel.Do(ctx, groups, func(_, group int) { // Search reports ctx's error.
		from := group * len(probes) / groups
		to := (group + 1) * len(probes) / groups
		findGroup(ctx, codes, probes[from:to], limits, hits[from:to], false)
	})
}

// findGroup is findAll for one group. If it is the only one, it may borrow the other cores.
func findGroup(ctx context.Context, codes *bank.Snapshot, probes []pattern.Probe, limits measure.Limits, hits [][]Hit, only bool) {
	tasks := make([]*task, len(probes))
	for i, probe := range probes {
		tasks[i] = newTask(codes, probe, limits)
	}
	runWithGuesses(ctx, tasks, only)
	for i, t := range tasks {
		hits[i] = hitsOf(t.Best.Sorted())
		t.release()
	}
}

// task is the search for one probe.
type task struct {
	measure.Search
	codes  *bank.Snapshot
	probe  pattern.Probe
	limits measure.Limits
	pool   *sync.Pool
}

// pools keeps the scratch memory of one measure for reuse.
type pools struct {
	tasks, planners sync.Pool
}

var poolsByMeasure sync.Map

func poolsFor(m *measure.Measure) *pools {
	p, ok := poolsByMeasure.Load(m)
	if !ok {
		p, _ = poolsByMeasure.LoadOrStore(m, new(pools))
	}
	return p.(*pools)
}

func newTask(codes *bank.Snapshot, probe pattern.Probe, limits measure.Limits) *task {
	m := measure.For(codes.Shape())
	pool := &poolsFor(m).tasks
	t, ok := pool.Get().(*task)
	if !ok {
		t = &task{Search: measure.Search{Scorer: m.NewScorer()}, pool: pool}
	}
	t.codes = codes
	t.probe = probe
	t.limits = limits
	t.Scorer.Reset(probe, codes.Shape().Length)
	t.Best.Reset(limits)
	return t
}

func (t *task) release() {
	t.codes = nil
	t.Part = nil
	t.Best.Reset(measure.Limits{})
	t.pool.Put(t)
}

// WorkingBytes returns about the most memory that a search takes, for so many probes which have values or not.
func WorkingBytes(codes *bank.Snapshot, probes int, haveValues bool, q Query) int64 {
	const perProbe = 512
	const perHit = 150 // in a ranking that grows, in its sorted copy, and as a Hit
	each := perProbe + perHit*min(q.TopK, codes.Len()) + 8*codes.Shape().Length
	if haveValues {
		each += 40 * codes.Shape().Length
	}
	turned := min(probes*q.Shifts(codes.Shape()), GroupSize(codes, q.TopK))
	if q.MaxShift > 0 {
		turned += probes // for the hits that are merged
	}
	total := int64(max(probes, turned)) * int64(each)
	if codes.Shape().Kind == pattern.Analogue {
		total += int64(min(turned, parallel.Cores()*groupProbes(codes)) * measure.CandidateBytes(q.TopK))
	}
	return total
}

// GroupSize returns the most probes to search for at once, for so many hits each, so that
// they take some tens of megabytes at most.
func GroupSize(codes *bank.Snapshot, hits int) int {
	const mostProbes, mostPositions, mostHits = 1_024, 1 << 19, 1 << 17
	hits = max(1, min(hits, codes.Len()))
	return max(1, min(mostProbes, mostPositions/codes.Shape().Length, mostHits/hits))
}
