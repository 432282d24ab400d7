package store

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store/journal"
	"github.com/engram/engram/internal/store/record"
)

// groupSize is the most writes that share one transaction.
const groupSize = 256

// write is a request to change one resource.
type write struct {
	// plan validates the request against the latest state, which it must not
	// alter. It runs at most once, while every replica's writers wait.
	plan func(st *state) (proposal, error)

	// batchable marks a small write whose change is valid, and means the same,
	// after that of any other batchable write. Those that wait together are
	// planned against one state and share one sync.
	batchable bool
}

// proposal is what a write comes to.
type proposal struct {
	change change // nil if there is nothing to do
	growth int64  // in RAM; the budget refuses nothing that does not grow
}

type queuedWrite struct {
	write
	change change
	err    error
	done   chan struct{}
}

// commit returns nil once the write is durable and applied. The context bounds
// only the wait for its turn: a write that has begun runs to its end.
func (s *Store) commit(ctx context.Context, w write) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	queued := &queuedWrite{write: w, done: make(chan struct{})}
	select {
	case s.writes <- queued:
		<-queued.done
		return queued.err
	case <-ctx.Done():
		return ctx.Err()
	case <-s.running.Done():
		return errClosed
	}
}

// writeQueued is the store's one writer.
func (s *Store) writeQueued() {
	var next *queuedWrite
	for {
		if next == nil {
			select {
			case next = <-s.writes:
			case <-s.running.Done():
				return
			}
		}
		next = s.writeGroup(next)
	}
}

// writeGroup commits first and the waiting writes that can go with it. It
// returns the one that it took from the queue and could not include, if any.
func (s *Store) writeGroup(first *queuedWrite) (next *queuedWrite) {
	start := time.Now()
	tx, err := s.lock(context.WithoutCancel(s.running))
	if err != nil {
		s.observe("write", start, err)
		// The others have waited as long, and would each wait as long again.
		for w := first; w != nil; w = s.waiting() {
			w.finish(writeFault(err))
		}
		return nil
	}

	group := []*queuedWrite{first}
	for first.batchable && len(group) < groupSize {
		next = s.waiting()
		if next == nil || !next.batchable {
			break
		}
		group = append(group, next)
		next = nil
	}
	changes := s.planGroup(group)
	if len(changes) > 0 {
		err = s.logAndApply(tx, changes)
		s.observe("write", start, err)
	}
	s.unlock(tx)
	s.trimIfFull(err)

	for _, w := range group {
		if w.change != nil && err != nil {
			w.err = writeFault(err)
		}
		w.finish(w.err)
	}
	return next
}

// waiting takes a write from the queue, or returns nil if it is empty.
func (s *Store) waiting() *queuedWrite {
	select {
	case w := <-s.writes:
		return w
	default:
		return nil
	}
}

func (w *queuedWrite) finish(err error) {
	w.err = err
	close(w.done)
}

// planGroup returns the changes of the writes that are not refused.
func (s *Store) planGroup(group []*queuedWrite) (changes []change) {
	st := s.state.Load()
	var promised int64
	for _, w := range group {
		p, err := w.propose(st)
		if err == nil {
			err = st.admit(p.growth, promised)
		}
		w.err = err
		if err == nil && p.change != nil {
			w.change = p.change
			changes = append(changes, p.change)
			promised += max(p.growth, 0)
		}
	}
	return changes
}

// propose runs the plan. A panic in it fails only this write, as it would on the
// request's own goroutine.
func (w write) propose(st *state) (p proposal, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic while planning a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return w.plan(st)
}

func (s *Store) logAndApply(tx *journal.Tx, changes []change) error {
	if tx != nil {
		if err := s.log(tx, changes); err != nil {
			return err
		}
	}
	st := s.state.Load()
	for _, c := range changes {
		if err := c.apply(st); err != nil {
			return fmt.Errorf("%w: applying it: %w", journal.ErrUnknownFate, corruptRecord(err))
		}
	}
	if tx != nil {
		s.advance(tx.Tip)
		s.upkeep.see(tx.Head)
	}
	return nil
}

func (s *Store) log(tx *journal.Tx, changes []change) error {
	w := record.NewWriter(tx.Append)
	for _, c := range changes {
		c.encode(w)
	}
	if err := w.Flush(); err != nil {
		return err
	}
	err := tx.Commit()
	if errors.Is(err, journal.ErrUnknownFate) && s.follower == nil {
		s.upkeep.commitInDoubt.Store(true)
	}
	return err
}

// lock takes the log's head and the right to apply, and brings the state up to
// that head. The transaction is nil if nothing is kept.
func (s *Store) lock(ctx context.Context) (tx *journal.Tx, err error) {
	if s.journal != nil {
		tx, err = s.lockHead(ctx)
		if err != nil {
			return nil, err
		}
	}
	s.applying <- struct{}{}
	if tx != nil {
		if err := s.catchUp(ctx, tx.View); err != nil {
			s.unlock(tx)
			return nil, err
		}
	}
	return tx, nil
}

// lockHead locks the log's head. A replica that is far behind first catches up without
// the lock, which others are waiting for.
func (s *Store) lockHead(ctx context.Context) (*journal.Tx, error) {
	const farBehind = 4 << 20
	tx, err := s.journal.Lock(ctx)
	if err != nil || s.follower == nil {
		return tx, err
	}
	if behind := tx.Tip.Bytes - s.progress.Load().at.Bytes; behind >= 0 && behind < farBehind {
		return tx, nil
	}
	tx.Rollback()
	if err := s.check(s.running); err != nil {
		return nil, err
	}
	return s.journal.Lock(ctx)
}

// unlock undoes lock, and rolls back tx unless it was committed.
func (s *Store) unlock(tx *journal.Tx) {
	<-s.applying
	if tx != nil {
		tx.Rollback()
	}
}

// writeFault tells a writer what became of a write that the log failed.
func writeFault(err error) error {
	switch {
	case errors.Is(err, journal.ErrUnknownFate):
		return fault.Wrap(err, fault.Unavailable,
			"the store did not confirm the write, so its fate is unknown: it may or may not have been stored, "+
				"and is safe to repeat")
	case errors.Is(err, journal.ErrFull):
		return fault.Wrap(err, fault.NoSpace, "the store's disk is full or refuses writes; nothing was changed")
	}
	return fault.Wrap(err, fault.Unavailable, "the store is unavailable; nothing was changed")
}
