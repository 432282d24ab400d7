package search

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
)

// occupy takes every core of a queue, as running scans would.
func occupy(q *scanQueue) {
	for range parallel.Cores() {
		q.enter(nil)
	}
}

func awaitWaiting(q *scanQueue, want int) {
	for waiting := -1; waiting != want; runtime.Gosched() {
		q.mu.Lock()
		waiting = len(q.waiting)
		q.mu.Unlock()
	}
}

// Each search has its own snapshot, filter, probe and query, and one scan serves all.
func TestWaitingSearchesShareAScan(t *testing.T) {
	for shape, count := range map[pattern.Shape]int{binaryShape(256): 20_000, analogueShape(64): 5000} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			rng := seeded(1)
			codes := draw(clusteredSource(rng, shape, 500), count)
			for i := range codes {
				codes[i].Metadata = fmt.Appendf(nil, `{"kept":%t}`, i%10 != 0)
			}
			m := newModel(t, shape, codes)
			queue := bank.Shared[scanQueue](m.Snapshot())
			occupy(queue)

			const searches = 12
			var (
				wg      sync.WaitGroup
				queries [searches]Query
				tasks   [searches]*task
				want    [searches][]scored
			)
			for i := range searches {
				m.delete(codes[i].ID)
				m.upsert(t, []bank.Code{{ID: fmt.Sprint("copy", i), Bits: codes[i/2].Bits, Values: codes[i/2].Values}})
				s := m.Snapshot()
				if i%3 == 0 {
					s = where(t, s, `{"kept":true}`)
				}
				probe := exactProbe(nearTo(rng, shape, codes[searches-1-i], 0.1))
				if i%6 == 0 {
					probe = erased(rng, probe, shape.Length)
				}
				queries[i] = Query{TopK: 1 + 3*i}
				var live []bank.Code
				for c := range s.All() {
					live = append(live, m.codes[c.ID])
				}
				want[i] = queries[i].applyTo(bruteForce(t, shape, live, probe))
				tasks[i] = newTask(s, probe, queries[i].limits())
				wg.Go(func() { queue.run(t.Context(), tasks[i:i+1]) })
			}
			awaitWaiting(queue, searches)
			queue.leave()
			wg.Wait()
			for i := range searches {
				wantHits(t, hitsOf(tasks[i].Best.Sorted()), want[i], queries[i])
			}
			if queue.running != parallel.Cores()-1 {
				t.Errorf("%d scans are still counted as running", queue.running)
			}
		})
	}
}

func TestCancelledSearchLeavesTheQueue(t *testing.T) {
	shape := binaryShape(8192) // so that a scan is long enough to queue for
	codes := draw(uniformSource(seeded(2), shape), 30_000)
	s := newModel(t, shape, codes).Snapshot()
	occupy(bank.Shared[scanQueue](s))

	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() {
		_, err := Search(ctx, s, []pattern.Probe{exactProbe(codes[0])}, Query{TopK: 1})
		failed <- err
	}()
	awaitWaiting(bank.Shared[scanQueue](s), 1)
	cancel()
	if err := <-failed; err == nil || len(bank.Shared[scanQueue](s).waiting) != 0 {
		t.Errorf("the search ended with %v, and left %d waiting", err, len(bank.Shared[scanQueue](s).waiting))
	}
}

func TestCancelledLeaderStillServesItsCompany(t *testing.T) {
	shape := binaryShape(1024)
	codes := draw(uniformSource(seeded(3), shape), 1000)
	s := newModel(t, shape, codes).Snapshot()
	best := measure.Limits{TopK: 1}
	tasks := []*task{newTask(s, exactProbe(codes[0]), best), newTask(s, exactProbe(codes[1]), best)}
	follower := &waiter{tasks: tasks[1:], turn: make(chan turn, 1)}
	queue := scanQueue{waiting: []*waiter{follower}}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	queue.run(ctx, tasks[:1])
	hits := hitsOf(tasks[1].Best.Sorted())
	if <-follower.turn != served || len(hits) != 1 || hits[0].ID != codes[1].ID {
		t.Errorf("the follower got %v", hits)
	}
}
