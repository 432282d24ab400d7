package handlers

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Work waits only behind work of its own size. The smallest never waits.
const (
	smallWork = 2 * time.Millisecond
	longWork  = 250 * time.Millisecond
)

type lanes struct{ medium, long *lane }

func newLanes() lanes { return lanes{medium: newLane(), long: newLane()} }

// admit waits for the request's turn to do work that should take about cost on
// one core. The turn lasts until the response is written. Call it once.
func (r *request) admit(cost time.Duration) error {
	if cost <= smallWork {
		return nil
	}
	l := r.server.lanes.medium
	if cost > longWork {
		l = r.server.lanes.long
	}
	if err := l.enter(r.Context()); err != nil {
		return err
	}
	r.atEnd(l.leave)
	return nil
}

// lane runs one job a core, with a bounded queue.
type lane struct {
	running chan struct{}
	waiting atomic.Int64
}

func newLane() *lane { return &lane{running: make(chan struct{}, max(2, parallel.Cores()))} }

func (l *lane) enter(ctx context.Context) error {
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) <= int64(limits.QueuedPerCore*cap(l.running)) {
		select {
		case l.running <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(limits.QueueWait):
		}
	}
	return fault.New(fault.Overloaded, "too much work of this size is waiting")
}

func (l *lane) leave() { <-l.running }

// share is what one body or answer takes of the memory that all requests share.
// It is given back once the response is written.
type share struct {
	request *request
	free    int64 // bytes that are not accounted for
	held    int64
}

// grow makes the share cover size bytes.
func (s *share) grow(size int64) error {
	more := size - s.free - s.held
	if more <= 0 {
		return nil
	}
	if !s.request.server.bodyMemory.TryAcquire(more) {
		return fault.New(fault.Overloaded, "too many big requests are under way")
	}
	s.held += more
	s.request.held += more
	return nil
}
