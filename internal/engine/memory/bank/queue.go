package bank

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/parallel"
)

const (
	// MaxSharers is the most searches that share one scan.
	MaxSharers = 64
	// A search of more probes gains little from company, and would delay it.
	maxSharingProbes = 8
	// A scan of fewer bytes takes less time than handing it to another goroutine.
	minSharedBytes = 1 << 20
)

// SharesScans reports whether searches of so many probes take turns to scan the
// codes, and share a scan when several are waiting.
func (s *Snapshot) SharesScans(probes int) bool {
	return probes <= maxSharingProbes && s.count*scannedBytes(s.shape) >= minSharedBytes
}

// scanQueue runs one scan of a bank for each core. The searches that find them
// all busy share the next, which costs far less than one each because a lone
// probe waits for memory. No search ever waits for company.
//
// A Task is the work for one probe.
type scanQueue[Task any] struct {
	mu      sync.Mutex
	running int
	waiting []*waiter[Task]
}

// waiter is a search in the queue.
type waiter[Task any] struct {
	tasks []Task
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

// run has the tasks scanned, unless ctx ends. A scan has room for so many tasks, and
// all callers give the same function, since any one of them may run it for the others.
func (q *scanQueue[Task]) run(ctx context.Context, tasks []Task, room int, scan func(context.Context, []Task)) {
	w := q.enter(tasks)
	if w != nil {
		switch q.await(ctx, w) {
		case served, withdrawn:
			return
		case abandoned:
			scan(ctx, tasks)
			return
		case leading:
		}
	}
	defer q.leave()
	// Requests that have arrived but not yet run can get as far as the queue.
	runtime.Gosched()
	followers, tasks := q.takeFollowers(tasks, room)
	if len(followers) > 0 {
		ctx = context.WithoutCancel(ctx) // the others still want their hits
	}
	end := abandoned
	defer func() {
		for _, w := range followers {
			w.turn <- end
		}
	}()
	scan(ctx, tasks)
	end = served
}

// enter returns nil if the tasks may be scanned at once.
func (q *scanQueue[Task]) enter(tasks []Task) *waiter[Task] {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running < parallel.Cores() {
		q.running++
		return nil
	}
	w := &waiter[Task]{tasks: tasks, turn: make(chan turn, 1)}
	q.waiting = append(q.waiting, w)
	return w
}

// await outlasts ctx if a scan has already taken the search from the queue.
func (q *scanQueue[Task]) await(ctx context.Context, w *waiter[Task]) turn {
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

func (q *scanQueue[Task]) withdraw(w *waiter[Task]) bool {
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
func (q *scanQueue[Task]) takeFollowers(tasks []Task, room int) ([]*waiter[Task], []Task) {
	q.mu.Lock()
	defer q.mu.Unlock()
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
func (q *scanQueue[Task]) leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.running--
		return
	}
	q.waiting[0].turn <- leading
	q.waiting = slices.Delete(q.waiting, 0, 1)
}
