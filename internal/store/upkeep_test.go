package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/engram/engram/internal/store/journal"
)

func folderBytes(t *testing.T, file string) (total int64) {
	entries, err := os.ReadDir(filepath.Dir(file))
	succeed(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		succeed(t, err)
		total += info.Size()
	}
	return total
}

func headOf(t *testing.T, s *Store) journal.Head {
	view, err := s.journal.View(t.Context())
	succeed(t, err)
	return view.Head
}

func TestLogFollowsLiveDataWhileWritesGoOn(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		const codes = 20_000
		var seen observations
		s := openWith(t, Config{Location: location, Observer: &seen})
		putCodes(t, s, 0, codes, 0)
		live := headOf(t, s).Bytes()
		for seed := uint64(1); seen.count("compact") < 2; seed++ {
			putCodes(t, s, int(seed%4)*codes/4, codes/4, seed)
		}
		eventually(t, "the log is small again", func() bool { return headOf(t, s).Bytes() < 2*live })
		want := contentsOf(t, s)
		wantContents(t, restart(t, s), want)
	})
}

func TestLoadingAloneCausesNoCompaction(t *testing.T) {
	s := openAt(t, newFile(t))
	for i := range 5 {
		putCodes(t, s, i*20_000, 20_000, 1)
	}
	head := headOf(t, s)
	succeed(t, s.Close())
	if s.upkeep.due(head, s.state.Load()) || head.Snapshot != 0 || head.Tip.Row > 25 {
		t.Errorf("head %+v", head)
	}
}

func TestFileShrinks(t *testing.T) {
	t.Parallel()
	file := newFile(t)
	s := openAt(t, file)
	putCodes(t, s, 0, 100_000, 1)
	big := folderBytes(t, file)
	_, err := s.ReplaceCodes(t.Context(), "n", randomCodes(t, 0, 100, 2))
	succeed(t, err)
	want := contentsOf(t, s)

	eventually(t, "the file has shrunk", func() bool { return folderBytes(t, file) < big/40 })
	wantContents(t, restart(t, s), want)
}

func TestUnfinishedSnapshotIsIgnored(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		s := openAt(t, location)
		putCodes(t, s, 0, 10, 1)
		want := contentsOf(t, s)
		begin := func() *journal.Draft {
			tx, err := s.journal.Lock(t.Context())
			succeed(t, err)
			draft, err := s.journal.BeginDraft(t.Context(), tx)
			succeed(t, err)
			return draft
		}
		first := begin()
		begin()
		if first.Publish() == nil {
			t.Error("a draft that was taken over could still be published")
		}
		wantContents(t, restart(t, s), want)
	})
}

func TestCommitOfUnknownFateIsSettled(t *testing.T) {
	t.Parallel()
	s := openAt(t, newFile(t))
	putCodes(t, s, 0, 1, 1)

	// This is a commit that reached the file, though its writer heard otherwise.
	tx, err := s.journal.Lock(t.Context())
	succeed(t, err)
	succeed(t, s.log(tx, []change{&upsert{name: "n", batch: randomCodes(t, 1, 1, 1)}}))
	s.upkeep.commitInDoubt.Store(true)

	eventually(t, "RAM agrees with the log", func() bool {
		return s.Ready(t.Context()) == nil && countCodes(t, s) == 2
	})
}
