package handlers

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/engram/engram/internal/engine/memory/search"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Work waits only behind work of its own size. The smallest never waits.
const (
	smallWork = 2 * time.Millisecond
	longWork  = 250 * time.Millisecond
)

// writeAllowance is how long in all a turn may spend on writes to its client.
// A client that keeps up takes far less, and so keeps its place.
const writeAllowance = 50 * time.Millisecond

// lanes has one for each size of work, and a wide one for scans. A network runs
// only one of those a core, and the more that wait at it the more share each.
type lanes struct{ medium, long, scans *lane }

func newLanes() lanes {
	return lanes{medium: newLane(1), long: newLane(1), scans: newLane(search.MaxSharers)}
}

// admit waits for the request's turn to do work that should take about cost on
// one core. Call it once. The turn ends when a whole answer is ready to send.
// An answer that is written as it is worked out gives way while its client is slow.
func (r *request) admit(cost time.Duration) error {
	if cost > longWork {
		return r.admitTo(r.server.lanes.long, cost)
	}
	return r.admitTo(r.server.lanes.medium, cost)
}

func (r *request) admitTo(l *lane, cost time.Duration) error {
	if cost <= smallWork {
		return nil
	}
	if err := l.enter(r.Context()); err != nil {
		return err
	}
	r.writer.turn = turn{lane: l, ctx: r.Context()}
	return nil
}

// lane runs so many jobs a core, with a bounded queue.
type lane struct {
	running *parallel.Semaphore
	waiting atomic.Int64
}

func newLane(perCore int) *lane {
	return &lane{running: parallel.NewSemaphore(func(cores int) int { return perCore * laneCores(cores) })}
}

// laneCores is at least two, so that one job never holds up all of its size.
func laneCores(cores int) int { return max(2, cores) }

func (l *lane) enter(ctx context.Context) error {
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) <= int64(limits.QueuedPerCore*laneCores(parallel.Cores())) {
		select {
		case l.running.Slots() <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(limits.QueueWait):
		}
	}
	return fault.New(fault.Overloaded, "too much work of this size is waiting")
}

// turn is a request's place in a lane. The zero value has none.
type turn struct {
	lane    *lane
	ctx     context.Context
	writing time.Duration // since it entered the lane
}

// end leaves the lane for good.
func (t *turn) end() {
	if t.lane != nil {
		t.lane.running.Release()
		t.lane = nil
	}
}

// await runs write, which may wait for the client. If that uses up the turn's
// allowance, the lane goes to other work, and await then waits to have it back.
func (t *turn) await(write func() error) error {
	l := t.lane
	if l == nil {
		return write()
	}
	began := time.Now()
	giveWay := time.AfterFunc(writeAllowance-t.writing, l.running.Release)
	err := write()
	if giveWay.Stop() {
		t.writing += time.Since(began)
		return err
	}
	t.lane = nil
	if err != nil {
		return err
	}
	// Half an answer cannot be refused, so this wait has no limit.
	select {
	case l.running.Slots() <- struct{}{}:
		t.lane = l
		t.writing = 0
		return nil
	case <-t.ctx.Done():
		return t.ctx.Err()
	}
}
