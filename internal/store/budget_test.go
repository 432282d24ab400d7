package store

import (
	"fmt"
	"testing"

	"github.com/engram/engram/internal/fault"
)

// fullStore returns a store whose budget has no room for another code.
func fullStore(t *testing.T, codes int) *Store {
	s := openAt(t, newFile(t))
	putCodes(t, s, 0, codes, 1)
	s.config.MemoryBudget = s.Stats().Used
	return restart(t, s)
}

func TestWriteOverBudgetIsRefusedBeforeItIsLogged(t *testing.T) {
	s := fullStore(t, 10_000)
	want := contentsOf(t, s)

	_, err := s.UpsertCodes(t.Context(), "n", randomCodes(t, 9_990, 20, 2))
	refused(t, err, fault.NoSpace, "--memory-budget")
	_, err = s.ReplaceCodes(t.Context(), "n", randomCodes(t, 0, 11_000, 2))
	refused(t, err, fault.NoSpace, "--memory-budget")
	_, _, err = s.PutNetwork(t.Context(), "other", NetworkSettings{Length: new(8)})
	refused(t, err, fault.NoSpace, "--memory-budget")

	wantContents(t, s, want)
	wantContents(t, restart(t, s), want)
}

func TestFullStoreTakesWritesThatDoNotGrowIt(t *testing.T) {
	const codes = 10_000
	s := fullStore(t, codes)
	for seed := range uint64(20) {
		putCodes(t, s, 0, 1, 2+seed)
		putCodes(t, s, 0, codes, 100+seed)
	}
	if stats := s.Stats(); stats.Used > 2*stats.Budget {
		t.Errorf("replaced codes piled up: %+v", stats)
	}

	batch := randomCodes(t, codes, codes/2-300, 3)
	upload := s.ReserveFor(t.Context())
	defer upload.Release()
	succeed(t, upload.Grow(batch.Bytes()))
	_, err := s.ReplaceCodes(t.Context(), "n", randomCodes(t, codes, codes, 3))
	succeed(t, err)
}

func TestDeletingMakesRoom(t *testing.T) {
	s := fullStore(t, 10_000)
	var ids []string
	for i := range 1_000 {
		ids = append(ids, fmt.Sprintf("%07d", i))
	}
	_, err := s.DeleteCodes(t.Context(), "n", ids)
	succeed(t, err)
	putCodes(t, s, 10_000, 500, 1)

	succeed(t, s.DeleteNetwork(t.Context(), "n"))
	if used := s.Stats().Used; used != 0 {
		t.Errorf("an empty store uses %d bytes", used)
	}
}

func TestReplayIgnoresTheBudget(t *testing.T) {
	s := fullStore(t, 1_000)
	s.config.MemoryBudget = 1
	s = restart(t, s)
	if countCodes(t, s) != 1_000 {
		t.Error("codes are missing")
	}
	succeed(t, s.DeleteNetwork(t.Context(), "n"))
}

func TestUploadsShareTheBudgetAndAreNotCountedTwice(t *testing.T) {
	batch := randomCodes(t, 0, 10_000, 1)
	s := openWith(t, Config{Location: Memory, MemoryBudget: batch.Bytes() * 5 / 4})
	makeNetwork(t, s, "n", shape256)
	before := s.Stats().Used

	first := s.ReserveFor(t.Context())
	second := s.ReserveFor(t.Context())
	succeed(t, first.Grow(batch.Bytes()/2))
	succeed(t, first.Grow(batch.Bytes()))
	refused(t, second.Grow(batch.Bytes()), fault.NoSpace, "upload")
	if reserved := s.Stats().Used - before; reserved != batch.Bytes() {
		t.Errorf("reserved %d, want %d", reserved, batch.Bytes())
	}
	_, err := s.UpsertCodes(t.Context(), "n", batch)
	succeed(t, err)

	first.Release()
	first.Release()
	second.Release()
	if uploads := s.budget.uploads.Load(); uploads != 0 {
		t.Errorf("%d bytes are still reserved", uploads)
	}
}

func TestIndexesGetOnlyWhatIsFree(t *testing.T) {
	s := openWith(t, Config{Location: Memory, MemoryBudget: 1 << 20})
	putCodes(t, s, 0, 1_000, 1)
	free := 1<<20 - s.Stats().Used
	if s.budget.Take(free+1) || !s.budget.Take(free) || s.Stats().Used != 1<<20 {
		t.Fatalf("with %d bytes free: %+v", free, s.Stats())
	}
	putCodes(t, s, 1_000, 1_000, 1) // an index is never the reason for a refusal
}
