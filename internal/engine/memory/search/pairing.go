package search

import (
	"context"
	"iter"
	"math"
	"sync"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/ram"
)

// place is where a code lies.
type place struct {
	segment  *bank.Segment
	position int
}

func (p place) id() string      { return p.segment.ID(p.position) }
func (p place) code() bank.Code { return p.segment.Code(p.position) }

// pairing is what the searches for pairs and for clusters share. It goes through
// the codes in order of id, and keeps the set of those that are left.
type pairing struct {
	codes   *bank.Snapshot
	query   Query
	left    []bitset.Set // for each part
	removed int
	partOf  map[*bank.Segment]int
	next    func() (*bank.Segment, int, bool)
	stop    func()
	scorer  measure.Scorer

	// mu lets only one core at a time pass on what it has found.
	mu       sync.Mutex
	progress Progress
	done     float64
	fail     context.CancelCauseFunc
}

// newPairing also returns the context of its work, which ends at the first failure.
func newPairing(ctx context.Context, codes *bank.Snapshot, q Query, progress Progress) (*pairing, context.Context, error) {
	q.TopK = math.MaxInt32
	p := &pairing{codes: codes, query: q, progress: progress, partOf: map[*bank.Segment]int{}}
	working := WorkingBytes(codes, p.groupSize(), codes.Shape().Kind == pattern.Analogue, Query{TopK: 1, MaxShift: q.MaxShift})
	if err := ram.Reserve(ctx, working+int64(codes.Positions()/8)); err != nil {
		return nil, nil, err
	}
	for i, part := range codes.Parts() {
		p.left = append(p.left, part.LiveSet())
		p.partOf[part.Segment] = i
	}
	p.next, p.stop = iter.Pull2(codes.Places())
	p.scorer = measure.For(codes.Shape()).NewScorer()
	ctx, p.fail = context.WithCancelCause(ctx)
	return p, ctx, nil
}

func (p *pairing) close() {
	p.stop()
	p.fail(nil)
}

func (p *pairing) failIf(err error) {
	if err != nil {
		p.fail(err)
	}
}

// remaining returns the codes that are left. It lasts until the next remove.
func (p *pairing) remaining() *bank.Snapshot { return p.codes.Subset(p.left) }

func (p *pairing) has(at place) bool { return p.left[p.partOf[at.segment]].Has(at.position) }

func (p *pairing) remove(at place) {
	p.left[p.partOf[at.segment]].Remove(at.position)
	p.removed++
}

// groupSize is how many codes are made into probes at a time.
func (p *pairing) groupSize() int {
	return max(1, parallel.Cores()*groupProbes(p.codes)/p.query.Shifts(p.codes.Shape()))
}

// nextGroup returns the next codes that are left.
func (p *pairing) nextGroup() (group []place) {
	for len(group) < p.groupSize() {
		segment, position, ok := p.next()
		if !ok {
			break
		}
		if at := (place{segment, position}); p.has(at) {
			group = append(group, at)
		}
	}
	return group
}

// findNear visits the codes that are left and lie within the bounds of each of some
// codes, at each shift at which they do. It makes one call at a time.
func (p *pairing) findNear(ctx context.Context, probes []place, visit func(probe int, other place, fit measure.Fit, shift int)) {
	remaining := p.remaining()
	length := p.codes.Shape().Length
	shifts := p.query.Shifts(p.codes.Shape())
	total := len(probes) * shifts
	size := min(groupProbes(p.codes), flat.CeilDiv(total, parallel.Cores()))
	if len(probes) > 0 {
		buildWhatPays(ctx, newTask(remaining, probes[0].code().Probe(), p.query.limits()), remaining.Len()*shifts/2)
	}
	_ = parallel.Do(ctx, flat.CeilDiv(total, size), func(_, group int) { // The callers report ctx's error.
		var tasks []*task
		for n := group * size; n < min(total, (group+1)*size); n++ {
			probe := n / shifts
			shift := nthShift(n % shifts)
			t := newTask(remaining, probes[probe].code().Probe().Rolled(length, -shift), p.query.limits())
			defer t.release()
			t.Best.Sink = func(e measure.Entry) {
				p.mu.Lock()
				defer p.mu.Unlock()
				visit(probe, place{e.Segment, e.Position}, e.Fit, shift)
			}
			tasks = append(tasks, t)
		}
		pass(ctx, tasks, false)
	})
}

// buildWhatPays builds the indexes that so many tasks like one would repay, and releases the task.
func buildWhatPays(ctx context.Context, t *task, tasks int) {
	defer t.release()
	p := newPlanner(t.codes)
	defer p.release()
	p.missingIndexes(t, groupProbes(t.codes), func(m measure.Indexed, in *bank.Part, repaid float64) {
		if repaid*float64(tasks) > 1 && ctx.Err() == nil {
			m.Build(t.codes, in)
		}
	})
}

// bestShift returns the shift at which any of some rows fits a probe best within the bounds, if one does.
func (p *pairing) bestShift(probe pattern.Probe, rows ...*bank.Row) (best int, ok bool) {
	length := p.codes.Shape().Length
	limits := p.query.limits()
	bestScore := math.Inf(-1)
	for n := range p.query.Shifts(p.codes.Shape()) {
		p.scorer.Reset(probe.Rolled(length, -nthShift(n)), length)
		for _, row := range rows {
			if fit := p.scorer.Score(row); fit.Score > bestScore && limits.Admits(fit) {
				best = nthShift(n)
				bestScore = fit.Score
				ok = true
			}
		}
	}
	return best, ok
}

// reportProgress counts the work on the codes that have been removed, and a share of that on the others.
func (p *pairing) reportProgress(ctx context.Context, shareOfRest float64) {
	rest := math.Pow(1-float64(p.removed)/float64(p.codes.Len()), 2) // The pairs go as the square.
	p.done = max(p.done, 1-rest*(1-min(shareOfRest, 1)))
	if ctx.Err() == nil {
		p.failIf(p.progress(p.done))
	}
}
