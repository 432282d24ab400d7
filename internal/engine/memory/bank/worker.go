package bank

import (
	"context"
	"sync"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// matcher gathers the best hits of one probe.
type matcher interface {
	start(w *workspace, probe pattern.Probe, q Query, length int)
	// scan considers the live codes of a block. It may do so for the first of
	// the next matchers too, and returns for how many.
	scan(w *workspace, p *part, block int, next []matcher) (taken int)
	// lookUp considers all the live codes of a part through its index, or none
	// if it reports that scanning is the better way.
	lookUp(w *workspace, p *part, x *index) bool
	results() *ranking
	finish()
}

// workspace is the scratch memory that the matchers of one goroutine share.
type workspace struct {
	budget    Budget
	streaming bool // one probe is scanning, and will go on to the next block
	costs     costs
	near      mask
	rows      []uint64
	bounds    [2]scores
	squares   scores
	lookup    lookup
}

// worker takes a group of probes to each block in turn, so that a block is
// read from memory once for all of them.
type worker struct {
	workspace
	pool     *sync.Pool
	made     []matcher
	matchers []matcher // those of made that are in use
	scanning []matcher
}

var binaryWorkers, analogueWorkers sync.Pool

func (s *Snapshot) newWorker(probes []pattern.Probe, q Query) *worker {
	pool, newMatcher := &binaryWorkers, func() matcher { return new(binaryMatcher) }
	if s.shape.Kind == pattern.Analogue {
		pool = &analogueWorkers
		newMatcher = func() matcher { return new(analogueMatcher) }
	}
	w, ok := pool.Get().(*worker)
	if !ok {
		w = &worker{pool: pool}
	}
	for len(w.made) < len(probes) {
		w.made = append(w.made, newMatcher())
	}
	w.budget = s.shared.budget
	w.matchers = w.made[:len(probes)]
	for i, m := range w.matchers {
		m.start(&w.workspace, probes[i], q, s.shape.Length)
	}
	return w
}

// span is the blocks [from, to) of a part. With an index it is the whole part.
type span struct {
	part     *part
	from, to int
	index    *index
}

func (w *worker) visit(ctx context.Context, s span) {
	scanning := w.matchers
	if s.index != nil {
		w.scanning = w.scanning[:0]
		for _, m := range w.matchers {
			if !m.lookUp(&w.workspace, s.part, s.index) {
				w.scanning = append(w.scanning, m)
			}
		}
		scanning = w.scanning
	}
	for block := s.from; block < s.to && len(scanning) > 0 && ctx.Err() == nil; block++ {
		if s.part.live[block].empty() {
			continue
		}
		w.streaming = len(scanning) == 1 && block+1 < s.to && !s.part.live[block+1].empty()
		for i := 0; i < len(scanning); i++ {
			i += scanning[i].scan(&w.workspace, s.part, block, scanning[i+1:])
		}
	}
}

// absorb takes over what another worker found for the same probes.
func (w *worker) absorb(other *worker) {
	for i, m := range w.matchers {
		for _, hit := range other.matchers[i].results().hits {
			m.results().offer(hit)
		}
	}
	other.release()
}

// deliver sets dst to each probe's hits.
func (w *worker) deliver(dst [][]Hit) {
	for i, m := range w.matchers {
		dst[i] = m.results().sorted()
	}
	w.release()
}

func (w *worker) release() {
	for _, m := range w.matchers {
		m.finish()
	}
	w.budget = nil
	w.pool.Put(w)
}
