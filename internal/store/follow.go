package store

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store/journal"
)

const (
	// followInterval is how often a replica checks the head when no read asks.
	followInterval = 100 * time.Millisecond

	// readPatience is how many timeouts a read waits: the check under way when
	// it came, its own, and some catching up.
	readPatience = 3
)

// follower keeps a replica abreast of the others. It checks the log's head in
// rounds, and a round serves all the reads that were waiting when it began.
type follower struct {
	next   atomic.Pointer[round] // has not begun
	last   atomic.Pointer[round] // has ended
	wanted chan struct{}
}

// round is one check of the log's head.
type round struct {
	done    chan struct{}
	err     error
	current time.Time // when the latest round that succeeded began
}

func newFollower() *follower {
	f := &follower{wanted: make(chan struct{}, 1)}
	f.next.Store(&round{done: make(chan struct{})})
	f.last.Store(&round{current: time.Now()})
	return f
}

// read returns the state, with every write acknowledged so far unless reads
// are local. Only a replica may have to wait for that.
func (s *Store) read(ctx context.Context) (*state, error) {
	if s.follower != nil && !s.config.LocalReads {
		if err := s.awaitRound(ctx); err != nil {
			return nil, err
		}
	}
	return s.wholeState()
}

var errCatchingUp = fault.New(fault.Unavailable, "this replica is still catching up with the store")

func (s *Store) wholeState() (*state, error) {
	st := s.state.Load()
	if st.partial {
		return nil, errCatchingUp
	}
	return st, nil
}

func (s *Store) awaitRound(ctx context.Context) error {
	r := s.follower.next.Load()
	select {
	case s.follower.wanted <- struct{}{}:
	default:
	}
	patience := time.NewTimer(readPatience * s.config.Timeout)
	defer patience.Stop()
	select {
	case <-r.done:
		return unreachable(r.err)
	case <-patience.C:
		return errCatchingUp
	case <-ctx.Done():
		return ctx.Err()
	case <-s.running.Done():
		return errClosed
	}
}

// follow runs rounds until Close.
func (s *Store) follow() {
	f := s.follower
	idle := time.NewTicker(followInterval)
	defer idle.Stop()
	for {
		select {
		case <-f.wanted:
		case <-idle.C:
		case <-s.running.Done():
			return
		}
		r := f.next.Swap(&round{done: make(chan struct{})})
		previous := f.last.Load()
		r.current = time.Now()
		r.err = s.check(s.running)
		s.observe("check", r.current, r.err)
		if r.err != nil {
			r.current = previous.current
		}
		f.last.Store(r)
		close(r.done)
		s.logOutage(previous.err, r.err)
	}
}

func (s *Store) logOutage(before, now error) {
	switch {
	case s.running.Err() != nil:
	case before == nil && now != nil:
		s.config.Logger.Error("cannot follow the store", "error", now)
	case before != nil && now == nil:
		s.config.Logger.Info("following the store again")
	}
}

// check returns once the state has all that was committed before the call.
func (s *Store) check(ctx context.Context) error {
	before := s.progress.Load()
	view, err := s.journal.View(ctx)
	if err != nil {
		return err
	}
	s.upkeep.see(view.Head)
	for {
		// A head behind where the state already stood is a restored database.
		// One that the state has passed since is merely old.
		now := s.progress.Load()
		overtaken := before.at.Row <= view.Tip.Row && view.Tip.Row < now.at.Row
		if now.at == view.Tip || overtaken {
			return nil
		}
		select {
		case <-now.moved: // the writer got there; there is no need to wait for its commit
		case s.applying <- struct{}{}:
			defer s.unlock(nil)
			if s.progress.Load() != before {
				view, err = s.journal.View(ctx)
				if err != nil {
					return err
				}
			}
			return s.catchUp(ctx, view)
		}
	}
}

// unreachable tells a reader why the log cannot be followed, if err is not nil.
func unreachable(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, journal.ErrNewer):
		return fault.Wrap(err, fault.Unavailable,
			"a newer version of Engram has written to the store; upgrade this replica")
	case errors.Is(err, journal.ErrDamaged):
		return fault.Wrap(err, fault.Unavailable, "the store is damaged; see the server's log")
	}
	return fault.Wrap(err, fault.Unavailable, "the store's database cannot be reached")
}
