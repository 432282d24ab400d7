package search

import (
	"context"
	"time"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/mih"
)

// Pair is two codes that lie near each other. A is the lesser id.
type Pair struct {
	A, B string
	measure.Fit
	// Shift is the s at which numpy.roll(B, s) fits A best, if the query has a MaxShift.
	Shift int
}

// Progress is told, now and then, what share of a search for pairs is done.
type Progress func(done float64) error

// reportedPairs is the most pairs that are passed on at once.
const reportedPairs = 1 << 10

// Pairs reports each pair of codes within the query's bounds once, in no order,
// whatever its TopK. It calls one function at a time, and stops at their first
// error. A list of pairs lasts until report returns.
func Pairs(ctx context.Context, codes *bank.Snapshot, q Query, progress Progress, report func([]Pair) error) error {
	p, ctx, err := newPairing(ctx, codes, q, progress)
	if err != nil {
		return err
	}
	defer p.close()
	pairs := make([]Pair, 0, reportedPairs)
	add := func(pair Pair) {
		pairs = append(pairs, pair)
		if len(pairs) == cap(pairs) && ctx.Err() == nil {
			p.failIf(report(pairs))
		}
		pairs = pairs[:len(pairs)%cap(pairs)]
	}
	if j := p.planJoin(ctx); j != nil {
		j.run(ctx, func(pair mih.Pair) {
			a, b := j.places[pair.A].id(), j.places[pair.B].id()
			add(Pair{A: min(a, b), B: max(a, b), Fit: measure.FitAt(pair.Distance, codes.Shape().Length)})
		})
	} else {
		p.scanAll(ctx, add)
	}
	if len(pairs) > 0 && ctx.Err() == nil {
		p.failIf(report(pairs))
	}
	return context.Cause(ctx)
}

// scanAll sends the codes, a group at a time, as probes to the codes after them.
func (p *pairing) scanAll(ctx context.Context, add func(Pair)) {
	for group := p.nextGroup(); len(group) > 0 && ctx.Err() == nil; group = p.nextGroup() {
		p.findNear(ctx, group, func(probe int, other place, fit measure.Fit, shift int) {
			a, b := group[probe].id(), other.id()
			if a < b && p.isBestShift(group[probe], other, shift) {
				add(Pair{A: a, B: b, Fit: fit, Shift: shift})
			}
		})
		for _, done := range group {
			p.remove(done)
		}
		p.reportProgress(ctx, 0)
	}
}

// isBestShift keeps a pair that fits at several shifts from being reported at each.
func (p *pairing) isBestShift(a, b place, shift int) bool {
	if p.query.Shifts(p.codes.Shape()) == 1 {
		return true
	}
	best, _ := p.bestShift(a.code().Probe(), b.code().Row())
	return best == shift
}

// PairsCost is a rough guess at the time that one core takes to find the pairs.
func PairsCost(codes *bank.Snapshot, q Query) time.Duration {
	const perJoinedCode = 2_000 // nanoseconds
	cost := scanCost(codes, q)
	if canJoin(codes, q) {
		cost = min(cost, perJoinedCode*float64(codes.Len()))
	}
	return time.Duration(min(cost, float64(1000*time.Hour)))
}

// scanCost is about how many nanoseconds it takes to send each code as a probe to those after it.
func scanCost(codes *bank.Snapshot, q Query) float64 {
	const perProbe = 1_000
	for code := range codes.All() {
		p := newPlanner(codes)
		defer p.release()
		t := newTask(codes, code.Probe(), q.limits())
		defer t.release()
		each := perProbe + p.estimate(t, t.Best.Floor(), groupProbes(codes))/2
		return each * float64(codes.Len()) * float64(q.Shifts(codes.Shape()))
	}
	return 0
}
