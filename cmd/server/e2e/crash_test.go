package e2e

import (
	"errors"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/engram/engram/internal/store/journal"
)

var kills = flag.Int("kills", 8, "how many times TestKill kills the server")

// writer makes one write after another, and knows what a server may hold.
type writer struct {
	subject
	acknowledged holding
	inFlight     holding // what it holds if the write that got no answer was stored
	writes       int
}

func (w *writer) writeUntilCutOff(t *testing.T, s *server) {
	for {
		var r request
		r, w.inFlight = w.propose(w.acknowledged)
		if a := s.send(r); !a.ok() {
			if a.status != 0 {
				t.Errorf("%s %s: %v", r.method, r.path, a)
			}
			return
		}
		w.acknowledged = w.inFlight
		w.writes++
	}
}

// verify reports whether the unanswered write was stored.
func (w *writer) verify(t *testing.T, s *server) bool {
	held := w.fetch(t, s)
	if held.equal(w.acknowledged) {
		return false
	}
	if !held.equal(w.inFlight) {
		t.Fatalf("a write was lost or kept in part: the server has %d items, "+
			"which are neither the %d acknowledged nor the %d that one more write would give",
			len(held), len(w.acknowledged), len(w.inFlight))
	}
	w.acknowledged = held
	return true
}

// headOf looks at a store without changing it.
func headOf(t *testing.T, store string) (head journal.Head) {
	seen := errors.New("seen")
	_, err := journal.Open(t.Context(), store, time.Minute, func(_ *journal.Journal, view journal.View) error {
		head = view.Head
		return seen
	})
	if !errors.Is(err, seen) {
		t.Fatal(err)
	}
	return head
}

func TestKill(t *testing.T) {
	writers := []*writer{
		{subject: newNetwork(0, 1)},
		{subject: newNetwork(1, 20)},
		{subject: newNetwork(2, 5_000)}, // several rows a write, and much garbage
		{subject: newNetwork(3, 10_000)},
		{subject: newRecogniser(t)},
	}
	var (
		file                                   = filepath.Join(t.TempDir(), "engram.db")
		random                                 = rand.New(rand.NewPCG(1, 2))
		last                                   journal.Head
		compacted, midCompaction, storedAnyway int
	)
	s := start(t, file)
	killed := 0
	for ; killed < *kills || compacted == 0 && killed < 10**kills; killed++ {
		var writing sync.WaitGroup
		for _, w := range writers {
			writing.Go(func() { w.writeUntilCutOff(t, s) })
		}
		time.Sleep(time.Duration(random.IntN(500)) * time.Millisecond)
		s.kill()
		writing.Wait()

		head := headOf(t, file)
		if head.Snapshot != last.Snapshot {
			compacted++
		}
		if head.Draft != 0 && head.Draft != last.Draft {
			midCompaction++
		}
		last = head

		s = start(t, file)
		for _, w := range writers {
			if w.verify(t, s) {
				storedAnyway++
			}
		}
	}

	writes := 0
	for _, w := range writers {
		writes += w.writes
	}
	t.Logf("%d kills, %d of them while a snapshot was being written; %d runs finished a compaction; "+
		"%d writes acknowledged, and %d stored but not answered",
		killed, midCompaction, compacted, writes, storedAnyway)
	if compacted == 0 {
		t.Error("the log was never compacted")
	}
}
