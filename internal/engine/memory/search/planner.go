package search

import (
	"context"
	"iter"
	"math"
	"sync"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
)

// planner chooses among a measure's methods, and runs them. It is for one goroutine at a time.
type planner struct {
	methods []method
	pool    *sync.Pool
}

// method is one of the planner's, with what its steps cost.
type method struct {
	measure.Method
	indexed      measure.Indexed // the same method, if it needs something built
	steps, build measure.Work
	chosenBy     []*measure.Search
}

func newPlanner(codes *bank.Snapshot) *planner {
	m := measure.For(codes.Shape())
	pool := &poolsFor(m).planners
	if p, ok := pool.Get().(*planner); ok {
		return p
	}
	return plannerOf(m, pool)
}

func plannerOf(m *measure.Measure, pool *sync.Pool) *planner {
	p := &planner{pool: pool}
	for _, each := range m.NewMethods() {
		indexed, _ := each.(measure.Indexed)
		p.methods = append(p.methods, method{
			Method:  each,
			indexed: indexed,
			steps:   costs[each.Name()],
			build:   costs[each.Name()+" build"],
		})
	}
	return p
}

func (p *planner) release() { p.pool.Put(p) }

// costOf returns the nanoseconds of some work.
func costOf(work, steps measure.Work) float64 {
	total := 0.0
	for i := range work {
		total += work[i] * steps[i]
	}
	return total
}

// cost is infinite if the method cannot serve the search.
func (m *method) cost(s *measure.Search, floor float64, company int) float64 {
	work, ok := m.Work(s, floor, company)
	if !ok {
		return math.Inf(1)
	}
	return costOf(work, m.steps)
}

func (m *method) ready(p *bank.Part) bool { return m.indexed == nil || m.indexed.Ready(p) }

// cheapest returns the best method for a search in its part, among those that are ready, leaving one out.
// If there is none it falls back on the first, which can do without what it would like built.
func (p *planner) cheapest(s *measure.Search, floor float64, company int, but *method) (best *method, least float64) {
	least = math.Inf(1)
	for i := range p.methods {
		m := &p.methods[i]
		if m == but || !m.ready(s.Part) {
			continue
		}
		if cost := m.cost(s, floor, company); cost < least {
			best = m
			least = cost
		}
	}
	if best == nil {
		return &p.methods[0], p.methods[0].cost(s, floor, company)
	}
	return best, least
}

// estimate returns the nanoseconds that a task would take in all its parts.
func (p *planner) estimate(t *task, floor float64, company int) float64 {
	total := 0.0
	for i := range t.codes.Parts() {
		t.Part = &t.codes.Parts()[i]
		_, cost := p.cheapest(&t.Search, floor, company, nil)
		total += cost
	}
	return total
}

// visit takes each search through a span by its cheapest method, leaving one out.
func (p *planner) visit(ctx context.Context, searches []*measure.Search, span measure.Span, but *method) {
	for _, s := range searches {
		m, _ := p.cheapest(s, s.Best.Floor(), len(searches), but)
		m.chosenBy = append(m.chosenBy, s)
	}
	for i := range p.methods {
		m := &p.methods[i]
		chosenBy := m.chosenBy
		if len(chosenBy) == 0 {
			continue
		}
		m.chosenBy = chosenBy[:0]
		if len(chosenBy) < len(searches)/2 {
			p.visit(ctx, chosenBy, span, but) // They counted on more company than they have.
		} else if givenUp := m.Run(ctx, chosenBy, span); len(givenUp) > 0 {
			p.visit(ctx, givenUp, span, m)
		}
	}
}

// missingIndexes visits each index that would speed up a task at its present floor, with
// the share of the index's cost that one such task would repay.
func (p *planner) missingIndexes(t *task, company int, visit func(m measure.Indexed, in *bank.Part, repaid float64)) {
	floor := t.Best.Floor()
	for i := range t.codes.Parts() {
		t.Part = &t.codes.Parts()[i]
		for j := range p.methods {
			m := &p.methods[j]
			if m.ready(t.Part) {
				continue
			}
			with := m.cost(&t.Search, floor, company)
			if math.IsInf(with, 1) {
				continue
			}
			// An index that gains only a little is not worth its memory. A method that runs without its own gains much.
			if instead, without := p.cheapest(&t.Search, floor, company, nil); with < without/2 || instead == m {
				visit(m.indexed, t.Part, max(without-with, with)/costOf(m.indexed.BuildWork(t.codes, t.Part), m.build))
			}
		}
	}
}

// Indexed reports whether searches have earned some segment an index.
func Indexed(codes *bank.Snapshot) bool {
	p := newPlanner(codes)
	defer p.release()
	for part, m := range p.indexes(codes) {
		if m.Ready(part) {
			return true
		}
	}
	return false
}

// BuildIndexes builds the codes' indexes now, as far as the budget allows. Its only error is that of ctx.
func BuildIndexes(ctx context.Context, codes *bank.Snapshot) error {
	p := newPlanner(codes)
	defer p.release()
	for part, m := range p.indexes(codes) {
		if ctx.Err() == nil {
			m.Build(codes, part)
		}
	}
	return ctx.Err()
}

// indexes yields each part with each of the measure's own methods that has an index.
func (p *planner) indexes(codes *bank.Snapshot) iter.Seq2[*bank.Part, measure.Indexed] {
	return func(yield func(*bank.Part, measure.Indexed) bool) {
		for i := range codes.Parts() {
			for _, m := range p.methods[1:] {
				if m.indexed != nil && !yield(&codes.Parts()[i], m.indexed) {
					return
				}
			}
		}
	}
}
