package store

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

// hold keeps the store's writer busy inside a write, until release is called.
func hold(t *testing.T, s *Store) (release func()) {
	holding := make(chan struct{})
	released := make(chan struct{})
	go s.commit(t.Context(), write{plan: func(*state) (proposal, error) { //nolint:errcheck // it changes nothing
		close(holding)
		<-released
		return proposal{}, nil
	}})
	<-holding
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return release
}

func TestBadNetworksAreRefused(t *testing.T) {
	s := openAt(t, Memory)
	makeNetwork(t, s, "n", shape256)
	for _, c := range []struct {
		name     string
		settings NetworkSettings
		kind     fault.Kind
		text     string
	}{
		{"new", NetworkSettings{}, fault.Invalid, "length"},
		{"new", NetworkSettings{Length: new(0)}, fault.Invalid, "length"},
		{"new", NetworkSettings{Length: new(65_537)}, fault.Invalid, "65536"},
		{"new", NetworkSettings{Length: new(8), Kind: new(pattern.Kind("analog"))}, fault.Invalid, "analogue"},
		{"new", NetworkSettings{Length: new(8), Defaults: &memory.Options{TopK: new(-1)}}, fault.Invalid, "defaults"},
		{"n", NetworkSettings{Length: new(8)}, fault.Conflict, "length 256"},
		{"n", NetworkSettings{Kind: new(pattern.Analogue)}, fault.Conflict, "binary"},
	} {
		_, _, err := s.PutNetwork(t.Context(), c.name, c.settings)
		refused(t, err, c.kind, c.text)
	}
	wantContents(t, s, contents{"n": {}})
}

func TestDefaultsAreKeptUnlessGiven(t *testing.T) {
	s := openAt(t, newFile(t))
	putCodes(t, s, 0, 3, 1)
	_, _, err := s.PutNetwork(t.Context(), "n", NetworkSettings{Defaults: &memory.Options{MaxDistance: new(0)}})
	succeed(t, err)
	_, err = s.ReplaceCodes(t.Context(), "n", randomCodes(t, 0, 2, 2))
	succeed(t, err)

	n, created, err := restart(t, s).PutNetwork(t.Context(), "n", NetworkSettings{})
	succeed(t, err)
	if created || n.Codes.Len() != 2 || n.Defaults.MaxDistance == nil || *n.Defaults.MaxDistance != 0 {
		t.Errorf("created %v: %+v", created, n)
	}
}

func TestBatchForAnotherShapeIsRefused(t *testing.T) {
	s := openAt(t, Memory)
	makeNetwork(t, s, "n", pattern.Shape{Length: 8, Kind: pattern.Binary})
	_, err := s.UpsertCodes(t.Context(), "n", randomCodes(t, 0, 1, 1))
	refused(t, err, fault.Conflict, "shape")
}

func TestWriteThatChangesNothingIsNotLogged(t *testing.T) {
	s := openAt(t, newFile(t))
	putCodes(t, s, 0, 100, 1)
	before := s.progress.Load().at

	putCodes(t, s, 0, 100, 1)
	counts, err := s.ReplaceCodes(t.Context(), "n", randomCodes(t, 0, 100, 1))
	succeed(t, err)
	deleted, err := s.DeleteCodes(t.Context(), "n", []string{"absent"})
	succeed(t, err)
	if after := s.progress.Load().at; after != before || counts != (Counts{Replaced: 100}) || deleted != 0 {
		t.Errorf("the log went from %v to %v; counts %+v; deleted %d", before, after, counts, deleted)
	}
}

func TestReadsDoNotWaitForAWrite(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		s := openAt(t, location)
		putCodes(t, s, 0, 5, 1)
		hold(t, s)
		succeed(t, s.Ready(t.Context()))
		if countCodes(t, s) != 5 || s.Stats().Codes["n"] != 5 {
			t.Error("codes are missing")
		}
	})
}

func TestFindingANetworkDoesNotAllocate(t *testing.T) {
	s := openAt(t, Memory)
	name := strings.Repeat("n", 3)
	makeNetwork(t, s, name, shape256)
	ctx := t.Context()
	if allocations := testing.AllocsPerRun(1000, func() { _, _ = s.Network(ctx, name) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestConcurrentWritesShareCommitsAndAreSeenWhole(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		const writers, rounds, perWrite = 16, 10, 7
		var seen observations
		s := openWith(t, Config{Location: location, Observer: &seen})
		makeNetwork(t, s, "n", shape256)
		// The writers queue up behind this lock, however few cores there are.
		tx, err := s.lock(t.Context())
		succeed(t, err)
		var all, begun sync.WaitGroup
		begun.Add(writers)
		for writer := range writers {
			all.Go(func() {
				begun.Done()
				for round := range rounds {
					counts, err := s.UpsertCodes(t.Context(), "n",
						randomCodes(t, (writer*rounds+round)*perWrite, perWrite, 1))
					n, readErr := s.Network(t.Context(), "n")
					err = errors.Join(err, readErr)
					if err != nil || counts.Created != perWrite || n.Codes.Len()%perWrite != 0 {
						t.Errorf("counts %+v, network %+v, error %v", counts, n, err)
					}
				}
			})
		}
		begun.Wait()
		s.unlock(tx)
		all.Wait()
		if commits := seen.count("write"); commits >= writers*rounds {
			t.Errorf("%d commits for %d writes", commits, writers*rounds)
		}
		if got := countCodes(t, restart(t, s)); got != writers*rounds*perWrite {
			t.Errorf("%d codes after a restart", got)
		}
	})
}

func TestHangingUpDropsAQueuedWriteButNotOneThatHasBegun(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		s := openAt(t, location)
		putCodes(t, s, 0, 1, 1)

		release := hold(t, s)
		ctx, hangUp := context.WithCancel(t.Context())
		go hangUp()
		if err := s.DeleteNetwork(ctx, "n"); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		release()

		ctx, hangUp = context.WithCancel(t.Context())
		begun := &upsert{name: "n", batch: randomCodes(t, 1, 1, 1)}
		succeed(t, s.commit(ctx, write{plan: func(st *state) (proposal, error) {
			hangUp()
			return begun.plan(st)
		}}))
		if countCodes(t, s) != 2 || countCodes(t, restart(t, s)) != 2 {
			t.Error("the write that had begun is missing")
		}
	})
}

func TestPanicInAPlanCostsOneWrite(t *testing.T) {
	s := openAt(t, newFile(t))
	err := s.commit(t.Context(), write{plan: func(*state) (proposal, error) { panic("defect") }})
	refused(t, err, fault.Internal, "defect")
	putCodes(t, s, 0, 1, 1)
}

func TestClosedStoreRefusesWrites(t *testing.T) {
	s := openAt(t, newFile(t))
	succeed(t, s.Close())
	refused(t, s.DeleteNetwork(t.Context(), "n"), fault.Unavailable, "stopping")
	refused(t, s.Ready(t.Context()), fault.Unavailable, "stopping")
}
