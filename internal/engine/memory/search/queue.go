package search

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
)

const (
	// MaxSharers is the most searches that share one scan.
	MaxSharers = 64
	// A search of more probes gains little from company, and would delay it.
	maxSharingProbes = 8
)

// SharesScans reports whether searches of so many probes may take turns to scan
// the codes, and share a scan when several are waiting.
func SharesScans(codes *bank.Snapshot, probes int) bool {
	// A scan of fewer bytes takes less time than handing it to another goroutine.
	const leastBytes = 1 << 20
	bytes := codes.Len() * codes.Shape().Length
	if codes.Shape().Kind == pattern.Binary {
		bytes /= 8
	}
	return probes <= maxSharingProbes && bytes >= leastBytes
}

// scanQueue runs one scan of a bank for each core. The searches that find them
// all busy share the next, which costs far less than one each because a lone
// probe waits for memory. No search ever waits for company.
type scanQueue struct {
	mu      sync.Mutex
	running int
	waiting []*waiter
}

// waiter is a search in the queue.
type waiter struct {
	tasks []*task
	turn  chan turn
}

// turn is how a wait ends.
type turn int

const (
	leading   turn = iota // the search is to run the next scan
	served                // another's scan has found its hits
	abandoned             // another's scan has panicked
	withdrawn             // its context ended while it was still in the queue
)

// run has the tasks scanned, unless ctx ends.
func (q *scanQueue) run(ctx context.Context, tasks []*task) {
	w := q.enter(tasks)
	if w != nil {
		switch q.await(ctx, w) {
		case served, withdrawn:
			return
		case abandoned:
			pass(ctx, tasks, true)
			return
		case leading:
		}
	}
	defer q.leave()
	// Requests that have arrived but not yet run can get as far as the queue.
	runtime.Gosched()
	followers, tasks := q.takeFollowers(tasks)
	if len(followers) > 0 {
		ctx = context.WithoutCancel(ctx) // the others still want their hits
	}
	end := abandoned
	defer func() {
		for _, w := range followers {
			w.turn <- end
		}
	}()
	pass(ctx, tasks, true)
	end = served
}

// enter returns nil if the tasks may be scanned at once.
func (q *scanQueue) enter(tasks []*task) *waiter {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running < parallel.Cores() {
		q.running++
		return nil
	}
	w := &waiter{tasks: tasks, turn: make(chan turn, 1)}
	q.waiting = append(q.waiting, w)
	return w
}

// await outlasts ctx if a scan has already taken the search from the queue.
func (q *scanQueue) await(ctx context.Context, w *waiter) turn {
	select {
	case t := <-w.turn:
		return t
	case <-ctx.Done():
	}
	if q.withdraw(w) {
		return withdrawn
	}
	return <-w.turn
}

func (q *scanQueue) withdraw(w *waiter) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, w)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

// takeFollowers returns the searches that have waited longest, as many as there
// is room for, and their tasks after the leader's.
func (q *scanQueue) takeFollowers(tasks []*task) ([]*waiter, []*task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	room := groupProbes(tasks[0].codes)
	tasks = slices.Clip(tasks)
	n := 0
	for _, w := range q.waiting[:min(len(q.waiting), MaxSharers-1)] {
		if len(tasks)+len(w.tasks) > room {
			break
		}
		tasks = append(tasks, w.tasks...)
		n++
	}
	followers := slices.Clone(q.waiting[:n])
	q.waiting = slices.Delete(q.waiting, 0, n)
	return followers, tasks
}

// leave hands the core to the search that has waited longest.
func (q *scanQueue) leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.running--
		return
	}
	q.waiting[0].turn <- leading
	q.waiting = slices.Delete(q.waiting, 0, 1)
}
