package bank

import (
	"context"
	"sync"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// matcher gathers the best hits of one probe.
type matcher interface {
	start(w *workspace, probe pattern.Probe, q Query, length int)
	results() *ranking
	finish()
}

// visitor is a matcher at a segment.
type visitor[M matcher] struct {
	matcher M
	*part   // the segment, as the probe's snapshot sees it
}

// workspace is the scratch memory that the matchers of one goroutine share.
type workspace struct {
	budget Budget
	near   mask

	// These are for binary codes.
	costs  costs
	rows   []uint64
	screen simd.Screen

	// These are for analogue codes.
	bounds  [boundedProbes]scores
	squares scores
}

// worker takes a group of probes to each block in turn, so that a block is
// read from memory once for all of them.
type worker struct {
	workspace
	pool     *sync.Pool
	tasks    []*task
	made     []matcher
	matchers []matcher // one of made for each task
	binary   []visitor[*binaryMatcher]
	analogue []visitor[*analogueMatcher]
}

var binaryWorkers, analogueWorkers sync.Pool

// newWorker starts on some tasks, which are all in one bank.
func newWorker(tasks []*task) *worker {
	codes := tasks[0].codes
	pool := &binaryWorkers
	newMatcher := func() matcher { return new(binaryMatcher) }
	if codes.shape.Kind == pattern.Analogue {
		pool = &analogueWorkers
		newMatcher = func() matcher { return new(analogueMatcher) }
	}
	w, ok := pool.Get().(*worker)
	if !ok {
		w = &worker{pool: pool}
	}
	for len(w.made) < len(tasks) {
		w.made = append(w.made, newMatcher())
	}
	w.budget = codes.shared.budget
	w.tasks = tasks
	w.matchers = w.made[:len(tasks)]
	for i, m := range w.matchers {
		m.start(&w.workspace, tasks[i].probe, tasks[i].query, codes.shape.Length)
	}
	return w
}

// visit considers the live codes of a span for every task that has its segment.
func (w *worker) visit(ctx context.Context, s span) {
	if s.shape.Kind == pattern.Analogue {
		w.analogue = visitorsAt(w.analogue[:0], w, s.segment)
		w.visitAnalogue(ctx, w.analogue, s)
		clear(w.analogue)
		return
	}
	w.binary = visitorsAt(w.binary[:0], w, s.segment)
	w.visitBinary(ctx, w.binary, s)
	clear(w.binary)
}

func visitorsAt[M matcher](dst []visitor[M], w *worker, s *segment) []visitor[M] {
	var p *part
	for i, t := range w.tasks {
		if i == 0 || t.codes != w.tasks[i-1].codes {
			p = t.codes.partOf(s)
		}
		if p != nil {
			dst = append(dst, visitor[M]{matcher: w.matchers[i].(M), part: p})
		}
	}
	return dst
}

// absorb takes over what another worker found for the same tasks.
func (w *worker) absorb(other *worker) {
	for i, m := range w.matchers {
		for _, hit := range other.matchers[i].results().hits {
			m.results().offer(hit)
		}
	}
	other.release()
}

// deliver gives each task its hits.
func (w *worker) deliver() {
	for i, m := range w.matchers {
		w.tasks[i].hits = m.results().best()
	}
	w.release()
}

func (w *worker) release() {
	for _, m := range w.matchers {
		m.finish()
	}
	w.budget = nil
	w.tasks = nil
	w.pool.Put(w)
}
