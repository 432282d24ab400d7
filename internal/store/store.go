package store

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store/journal"
)

// Memory is the location of a store that keeps nothing.
const Memory = "memory"

const defaultTimeout = 5 * time.Second

// ErrWarming is what Ready returns until what the first callers need has been built.
var ErrWarming = fault.New(fault.Unavailable, "the server is still building its vocabularies and indexes")

var errClosed = fault.New(fault.Unavailable, "the server is stopping; nothing was changed")

// Config says how to open a store. Only Location is required.
type Config struct {
	Location     string        // the path of a SQLite file, a postgres:// URL, or Memory
	MemoryBudget int64         // bytes of RAM for what is stored; 0 for no limit
	Memory       *ram.Account  // counts what is stored and what uploads hold; nil for no limit
	LocalReads   bool          // reads do not check PostgreSQL for other replicas' writes
	Timeout      time.Duration // for one exchange with PostgreSQL; 0 for five seconds
	// ErasureInterval is the least time between compactions that only erase deleted data; 0 for 30 minutes.
	ErasureInterval time.Duration
	Logger          *slog.Logger
	Observer        Observer
}

// Observer is told what a store does. Its methods must return promptly.
type Observer interface {
	// StoreOperation reports a "load", "write", "check" or "compact" of the log.
	StoreOperation(operation string, d time.Duration, err error)
	// Deletions are told as the log is applied, on every replica.
	NetworkDeleted(name string)
	RecogniserDeleted(name string)
}

// Store is safe for concurrent use.
type Store struct {
	config  Config
	journal *journal.Journal // nil if nothing is kept
	budget  budget
	state   atomic.Pointer[state]

	applying chan struct{} // a lock, held by whoever may apply changes
	progress atomic.Pointer[progress]
	refusal  refusal // guarded by applying

	writes   chan *queuedWrite
	follower *follower // nil unless other replicas may write
	upkeep   upkeep

	running context.Context // ends at Close
	stop    context.CancelFunc
	workers sync.WaitGroup
}

// Open loads a store into RAM, or makes a new one. A store that is damaged,
// newer than this program or not Engram's is refused and left as it was.
func Open(ctx context.Context, config Config) (*Store, error) {
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.Observer = cmp.Or(config.Observer, Observer(noopObserver{}))
	s := &Store{config: config, applying: make(chan struct{}, 1), writes: make(chan *queuedWrite)}
	s.upkeep.erasure.interval = cmp.Or(config.ErasureInterval, defaultErasureInterval)
	s.budget.limit = cmp.Or(config.MemoryBudget, math.MaxInt64)
	s.budget.memory = config.Memory
	s.budget.stored = func() int64 { return s.state.Load().ram.Load() }
	s.install(newState(&s.budget), journal.Position{})
	config.Memory.CountStored(func() int64 { return s.budget.stored() + s.budget.indexes.Load() })
	if config.Location != Memory {
		start := time.Now()
		j, err := journal.Open(ctx, config.Location, config.Timeout, func(j *journal.Journal, view journal.View) error {
			return s.load(ctx, j, view)
		})
		if err != nil {
			return nil, err
		}
		s.journal = j
		config.Logger.Info("store opened",
			"store", j.String(), "bytes", s.state.Load().ram.Load(), "duration", time.Since(start))
	}
	s.start(context.WithoutCancel(ctx))
	return s, nil
}

func (s *Store) start(ctx context.Context) {
	s.running, s.stop = context.WithCancel(ctx)
	if s.journal != nil {
		if s.journal.Shared() {
			s.follower = newFollower()
			s.workers.Go(s.follow)
		}
		s.workers.Go(s.maintain)
		s.workers.Go(s.noteIndexes)
	}
	s.workers.Go(s.writeQueued)
	s.workers.Go(s.returnMemory)
	s.workers.Go(s.warm)
}

// Close finishes the write in hand, refuses later ones and closes the log.
func (s *Store) Close() error {
	s.stop()
	s.workers.Wait()
	if s.journal == nil {
		return nil
	}
	return s.journal.Close()
}

// Ready returns nil if the store can keep its promise to readers. With local
// reads it can while the database is away, but not once the log is unreadable.
func (s *Store) Ready(ctx context.Context) error {
	switch {
	case s.running.Err() != nil:
		return errClosed
	case s.state.Load().cold.Load():
		return ErrWarming
	case s.upkeep.commitInDoubt.Load():
		return fault.New(fault.Unavailable, "the store's file failed a write and has not recovered")
	case s.journal != nil && s.journal.CheckFile() != nil:
		return fault.New(fault.Unavailable,
			"the store's file was removed or replaced; take a backup before stopping this server")
	case s.follower != nil && s.config.LocalReads:
		if err := s.follower.last.Load().err; unreadable(err) {
			return unreachable(err)
		}
	}
	_, err := s.read(ctx)
	return err
}

// Stats are a store's gauges.
type Stats struct {
	Budget   int64          // bytes; 0 for no limit
	Used     int64          // bytes in stored resources, their indexes and uploads
	Lag      time.Duration  // since this replica last knew that it had every write
	Codes    map[string]int // by network
	Examples map[string]int // by recogniser
}

// Stats never waits for the database.
func (s *Store) Stats() Stats {
	st := s.state.Load()
	items := func(family familyID) map[string]int {
		counts := map[string]int{}
		for name, r := range st.named(family) {
			counts[name] = r.size().items
		}
		return counts
	}
	stats := Stats{
		Budget:   s.config.MemoryBudget,
		Used:     s.budget.used(),
		Codes:    items(networkFamily),
		Examples: items(recogniserFamily),
	}
	if s.follower != nil {
		stats.Lag = time.Since(s.follower.last.Load().current)
	}
	return stats
}

// observe reports an operation that began at start, unless Close cut it short.
func (s *Store) observe(operation string, start time.Time, err error) {
	if !errors.Is(err, context.Canceled) {
		s.config.Observer.StoreOperation(operation, time.Since(start), err)
	}
}

func (s *Store) tellDeleted(family familyID, name string) {
	if family == networkFamily {
		s.config.Observer.NetworkDeleted(name)
	} else {
		s.config.Observer.RecogniserDeleted(name)
	}
}

type noopObserver struct{}

func (noopObserver) StoreOperation(string, time.Duration, error) {}
func (noopObserver) NetworkDeleted(string)                       {}
func (noopObserver) RecogniserDeleted(string)                    {}
