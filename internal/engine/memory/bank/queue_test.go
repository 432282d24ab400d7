package bank

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
)

// occupy takes every core of a queue, as running scans would.
func occupy[Task any](q *scanQueue[Task]) {
	for range parallel.Cores() {
		q.enter(nil)
	}
}

func awaitWaiting[Task any](q *scanQueue[Task], want int) {
	for waiting := -1; waiting != want; runtime.Gosched() {
		q.mu.Lock()
		waiting = len(q.waiting)
		q.mu.Unlock()
	}
}

// Each search has its own snapshot, filter, probe and query, and one scan serves all.
func TestWaitingSearchesShareAScan(t *testing.T) {
	for shape, count := range map[pattern.Shape]int{binaryShape(1024): 20_000, analogueShape(512): 5000} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			rng := seeded(1)
			codes := draw(clusteredSource(rng, shape, 500), count)
			for i := range codes {
				codes[i].Metadata = fmt.Appendf(nil, `{"kept":%t}`, i%10 != 0)
			}
			m := newModel(t, shape, codes)
			queue := &m.Snapshot().shared.scans
			occupy(queue)

			const searches = 12
			var (
				wg      sync.WaitGroup
				queries [searches]Query
				hits    [searches][][]Hit
				want    [searches][]scored
			)
			for i := range searches {
				m.delete(t, []string{codes[i].ID})
				m.upsert(t, []Code{{ID: fmt.Sprint("copy", i), Bits: codes[i/2].Bits, Values: codes[i/2].Values}})
				s := m.Snapshot()
				if i%3 == 0 {
					s = where(t, s, `{"kept":true}`)
				}
				probe := exactProbe(nearTo(rng, shape, codes[searches-1-i], 0.1))
				if i%6 == 0 {
					probe = erased(rng, probe, shape.Length)
				}
				queries[i] = Query{TopK: 1 + 3*i}
				var live []Code
				for c := range s.All() {
					live = append(live, m.codes[c.ID])
				}
				want[i] = queries[i].applyTo(bruteForce(t, shape, live, probe))
				wg.Go(func() { hits[i], _ = s.Search(t.Context(), []pattern.Probe{probe}, queries[i]) })
			}
			awaitWaiting(queue, searches)
			queue.leave()
			wg.Wait()
			for i := range searches {
				wantHits(t, hits[i][0], want[i], queries[i])
			}
			if queue.running != parallel.Cores()-1 {
				t.Errorf("%d scans are still counted as running", queue.running)
			}
		})
	}
}

func TestCancelledSearchLeavesTheQueue(t *testing.T) {
	shape := binaryShape(1024)
	codes := draw(uniformSource(seeded(2), shape), 10_000)
	s := newModel(t, shape, codes).Snapshot()
	occupy(&s.shared.scans)

	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() {
		_, err := s.Search(ctx, []pattern.Probe{exactProbe(codes[0])}, Query{TopK: 1})
		failed <- err
	}()
	awaitWaiting(&s.shared.scans, 1)
	cancel()
	if err := <-failed; err == nil || len(s.shared.scans.waiting) != 0 {
		t.Errorf("the search ended with %v, and left %d waiting", err, len(s.shared.scans.waiting))
	}
}

func TestCancelledLeaderStillServesItsCompany(t *testing.T) {
	shape := binaryShape(1024)
	codes := draw(uniformSource(seeded(3), shape), 10_000)
	s := newModel(t, shape, codes).Snapshot()
	tasks := s.newTasks([]pattern.Probe{exactProbe(codes[0]), exactProbe(codes[1])}, Query{TopK: 1})
	follower := &waiter[*task]{tasks: tasks[1:], turn: make(chan turn, 1)}
	queue := scanQueue[*task]{waiting: []*waiter[*task]{follower}}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	queue.run(ctx, tasks[:1], len(tasks), scan)
	if <-follower.turn != served || len(tasks[1].hits) != 1 || tasks[1].hits[0].ID() != codes[1].ID {
		t.Errorf("the follower got %v", tasks[1].hits)
	}
}
