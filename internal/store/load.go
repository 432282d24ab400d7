package store

import (
	"context"
	"errors"
	"time"

	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store/journal"
)

// progress is how much of the log the state reflects.
type progress struct {
	at    journal.Position
	moved chan struct{} // closed when this is no longer the latest
}

func (s *Store) advance(to journal.Position) {
	if s.state.Load().deletedSome.Swap(false) {
		s.upkeep.erasure.lastRow.Store(to.Row)
	}
	old := s.progress.Swap(&progress{at: to, moved: make(chan struct{})})
	if old != nil {
		close(old.moved)
	}
}

// refusal remembers a log that could not be loaded, so that it is not read
// from end to end again for every request.
type refusal struct {
	head  journal.Head
	err   error
	until time.Time
}

// catchUp brings the state to the view's tip. The caller holds s.applying, and
// nothing has been applied since the view was taken.
func (s *Store) catchUp(ctx context.Context, view journal.View) error {
	const refusalLasts = 10 * time.Second
	s.upkeep.see(view.Head)
	if s.refusal.head == view.Head && time.Now().Before(s.refusal.until) {
		return s.refusal.err
	}
	err := s.replayLog(ctx, view)
	if errors.Is(err, journal.ErrDamaged) {
		s.config.Logger.Warn("reloading the store, which was compacted or restored under this replica", "cause", err)
		err = s.reload(ctx, view)
	}
	if unreadable(err) {
		s.refusal = refusal{head: view.Head, err: err, until: time.Now().Add(refusalLasts)}
	}
	return err
}

// replayLog applies the rows that other replicas have written.
func (s *Store) replayLog(ctx context.Context, view journal.View) error {
	from := s.progress.Load().at
	if from == view.Tip {
		return nil
	}
	hold := s.config.Memory.NewHold()
	defer hold.Release()
	s.demand(ctx, hold, min(view.Tip.Bytes-from.Bytes, s.budget.limit))
	log := view.ReadLog(from)
	return replay(s.state.Load(), log.Next, func() { s.advance(log.Position()) })
}

// demand takes memory that following the log needs, and gives requests a moment to free it.
func (s *Store) demand(ctx context.Context, hold *ram.Hold, bytes int64) {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	hold.Demand(ctx, bytes)
}

// reload loads the store beside the old state if both fit, and otherwise in its place.
func (s *Store) reload(ctx context.Context, view journal.View) error {
	old := s.state.Load()
	size := min(max(old.ram.Load(), view.Bytes()), s.budget.limit)
	hold := s.config.Memory.NewHold()
	defer hold.Release()
	if hold.Check(size) != nil {
		// Open streams go on with their recognisers. No log continues this position.
		partial := newState(&s.budget)
		partial.partial = true
		for name, r := range old.named(recogniserFamily) {
			partial.put(recogniserFamily, name, r)
		}
		s.install(partial, journal.Position{Row: -1})
	}
	s.demand(ctx, hold, size)
	return s.load(ctx, s.journal, view)
}

// unreadable reports whether the log was reached but cannot be followed.
func unreadable(err error) bool {
	return errors.Is(err, journal.ErrDamaged) || errors.Is(err, journal.ErrNewer)
}

// load builds the state afresh. Readers keep the old one until it is complete.
func (s *Store) load(ctx context.Context, j *journal.Journal, view journal.View) (err error) {
	defer func(start time.Time) { s.observe("load", start, err) }(time.Now())
	for {
		st := newState(&s.budget)
		err = replay(st, view.ReadSnapshot().Next, func() {})
		if err == nil {
			err = replay(st, view.ReadLog(view.Base).Next, func() {})
		}
		if err == nil {
			s.install(st, view.Tip)
			s.upkeep.see(view.Head)
			return nil
		}
		if !j.Shared() || !errors.Is(err, journal.ErrDamaged) {
			return err
		}
		// Another replica's compaction may have swept the rows away.
		latest, viewErr := j.View(ctx)
		if viewErr != nil {
			return viewErr
		}
		if latest.Snapshot == view.Snapshot {
			return err
		}
		view = latest
	}
}

// install makes st the state, and tells the observer what has gone.
func (s *Store) install(st *state, at journal.Position) {
	st.deleted = s.tellDeleted
	st.cold.Store(st.needsWarming())
	old := s.state.Swap(st)
	s.upkeep.erasure.lastRow.Store(0) // it may be of another history
	s.advance(at)
	if old == nil {
		return
	}
	for family := range familyCount {
		for name, r := range old.named(family) {
			release(r)
			if !st.has(family, name) {
				s.tellDeleted(family, name)
			}
		}
	}
}
