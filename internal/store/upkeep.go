package store

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/engram/engram/internal/store/journal"
)

const (
	upkeepInterval = 100 * time.Millisecond
	longestBackOff = time.Minute

	// The log is compacted when it exceeds the live data by half, plus this.
	// Each compaction is thus paid for by garbage in proportion to its cost.
	toleratedGarbage = 256 << 10
)

// upkeep is the state of the log's maintenance: compacting, sweeping and trimming.
type upkeep struct {
	head          atomic.Pointer[journal.Head] // as lately seen
	commitInDoubt atomic.Bool                  // a commit to SQLite failed, and could come back after a crash
	erasure       erasure

	// The rest belongs to maintain.
	swept     bool    // no needless rows are known of
	sweptFor  int64   // the snapshot that was current at the last sweep
	trimmedAt int64   // the log's length at the last trim
	overrun   float64 // by what share the last snapshot exceeded the resources' estimate
}

func (u *upkeep) see(head journal.Head) { u.head.Store(&head) }

// due reports whether enough of the log is garbage, or it is time to erase what was deleted.
func (u *upkeep) due(head journal.Head, st *state) bool {
	live := float64(st.saved.Load()) * (1 + u.overrun)
	wasteful := float64(head.Bytes()) > 1.5*live+toleratedGarbage
	return (u.erasure.due(head) || wasteful) && head.Tip != head.Base
}

// maintain compacts, sweeps and trims the log until Close.
func (s *Store) maintain() {
	for pause := upkeepInterval; s.sleep(pause); {
		err := s.maintainOnce()
		if err != nil && s.running.Err() == nil {
			s.trimIfFull(err)
			pause = min(2*pause, longestBackOff)
			s.config.Logger.Warn("upkeep of the store failed", "error", err, "retry_in", pause)
		} else {
			pause = upkeepInterval
		}
	}
}

// trimIfFull frees the database's scratch space if err says that the disk is full,
// since it may be just that which fills it. The caller holds no transaction.
func (s *Store) trimIfFull(err error) {
	if errors.Is(err, journal.ErrFull) {
		_ = s.journal.Trim(s.running) // fails if the disk is full indeed, which err already says
	}
}

// sleep reports whether the store is still open after d.
func (s *Store) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-s.running.Done():
		return false
	}
}

func (s *Store) maintainOnce() error {
	u := &s.upkeep
	if u.commitInDoubt.Load() {
		if err := s.resolveCommit(); err != nil {
			return err
		}
	}
	head := *u.head.Load()
	if head.Snapshot != u.sweptFor && time.Since(time.Unix(head.DraftSeen, 0)) > u.erasure.interval/2 {
		u.swept = false // the replica that compacted may have died before it swept
	}
	if err := s.sweep(); err != nil {
		return err
	}
	if err := s.scrub(); err != nil {
		return err
	}
	if u.due(head, s.state.Load()) && !s.journal.Drafting(head) {
		return errors.Join(s.compact(), s.sweep())
	}
	if head.Tip.Bytes-u.trimmedAt < journal.TrimBytes {
		return nil
	}
	u.trimmedAt = head.Tip.Bytes
	return s.journal.Trim(s.running)
}

// resolveCommit decides the fate of a failed commit by committing after it: either
// catching up finds it, or this overwrites what it left in the file.
func (s *Store) resolveCommit() error {
	tx, err := s.lock(s.running)
	if err != nil {
		return err
	}
	defer s.unlock(tx)
	err = tx.Commit()
	s.upkeep.commitInDoubt.Store(err != nil)
	return err
}

func (s *Store) sweep() error {
	if s.upkeep.swept {
		return nil
	}
	s.upkeep.sweptFor = s.upkeep.head.Load().Snapshot
	err := s.journal.Sweep(s.running)
	s.upkeep.swept = err == nil
	return err
}

// compact writes the state as a snapshot, while reads and writes go on.
func (s *Store) compact() error {
	start := time.Now()
	erasing := s.upkeep.erasure.pending(*s.upkeep.head.Load())
	draft, resources, err := s.beginDraft(s.running)
	if draft == nil {
		return err
	}
	s.upkeep.swept = false
	if err == nil {
		err = s.publish(draft, resources)
	}
	s.observe("compact", start, err)
	if err != nil {
		return errors.Join(err, draft.Discard())
	}

	s.upkeep.see(draft.Head())
	s.upkeep.erasure.waitingSince = time.Now()
	took := time.Since(start)
	s.config.Logger.Info("store compacted", "bytes", draft.Bytes(), "duration", took)
	s.upkeep.calibrate(savedSize(resources), draft.Bytes())
	if s.follower != nil {
		// Spare a reload to the replicas that are still reading the old rows.
		s.sleep(5*followInterval + 2*took)
	}
	if erasing {
		s.upkeep.erasure.scrubAt = time.Now()
	}
	return s.sweep()
}

// scrub tries again later if it fails, as it does while an older transaction can still see the rows.
func (s *Store) scrub() error {
	e := &s.upkeep.erasure
	if e.scrubAt.IsZero() || time.Now().Before(e.scrubAt) {
		return nil
	}
	e.scrubAt = time.Now().Add(e.interval / scrubsPerInterval)
	err := s.journal.Scrub(s.running)
	if err == nil {
		e.scrubAt = time.Time{}
	}
	return err
}

func (s *Store) publish(draft *journal.Draft, resources []resource) error {
	// A crash may have left an earlier draft, in space that this one needs.
	if err := s.journal.Sweep(s.running); err != nil {
		return err
	}
	if err := s.journal.CheckRoom(savedSize(resources)); err != nil {
		return err
	}
	if err := save(resources, draft.Append); err != nil {
		return err
	}
	return draft.Publish()
}

func savedSize(resources []resource) (bytes int64) {
	for _, r := range resources {
		bytes += r.size().saved
	}
	return bytes
}

// beginDraft returns no draft if, on a closer look, none is needed.
func (s *Store) beginDraft(ctx context.Context) (*journal.Draft, []resource, error) {
	tx, err := s.lock(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer s.unlock(tx)
	st := s.state.Load()
	if !s.upkeep.due(tx.Head, st) || s.journal.Drafting(tx.Head) {
		return nil, nil, nil
	}
	draft, err := s.journal.BeginDraft(ctx, tx)
	return draft, st.all(), err
}

// calibrate keeps an estimate that is too low from causing endless compactions.
func (u *upkeep) calibrate(estimate, written int64) {
	u.overrun = max(0, float64(written-estimate)/float64(estimate+toleratedGarbage))
}
