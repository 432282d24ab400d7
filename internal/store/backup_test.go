package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/store/journal"
)

func TestBackupIsOfOneMomentAndRestoresAnywhere(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		source := openAt(t, Memory)
		putCodes(t, source, 0, 20_000, 1)
		makeNetwork(t, source, "z", shape256)
		want := contentsOf(t, source)
		taken, err := source.Backup(t.Context())
		succeed(t, err)
		putCodes(t, source, 10_000, 20_000, 2)
		succeed(t, source.DeleteNetwork(t.Context(), "z"))
		var backup bytes.Buffer
		succeed(t, taken.Write(&backup))

		succeed(t, Restore(t.Context(), location, bytes.NewReader(backup.Bytes())))
		restored := openAt(t, location)
		wantContents(t, restored, want)
		if !bytes.Equal(backupOf(t, restored), backup.Bytes()) {
			t.Error("the restored store's backup differs")
		}
	})
}

func TestRestoreNeverOverwrites(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		other := openAt(t, Memory)
		putCodes(t, other, 0, 1, 9)
		err := Restore(t.Context(), closedStore(t, location), bytes.NewReader(backupOf(t, other)))
		if err == nil || !strings.Contains(err.Error(), "never overwrites") {
			t.Errorf("got %v", err)
		}
		if got := countCodes(t, openAt(t, location)); got != 3_000 {
			t.Errorf("%d codes are left", got)
		}
	})
}

func TestAnyDamageToABackupIsFoundBeforeAStoreIsMade(t *testing.T) {
	s := openAt(t, Memory)
	putCodes(t, s, 0, 2, 1)
	makeNetwork(t, s, "z", shape256)
	whole := backupOf(t, s)
	file := newFile(t)

	damaged := [][]byte{slices.Concat(whole, whole), []byte(`{"title":"Forbidden"}`)}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x10
		damaged = append(damaged, flipped, whole[:i])
	}
	for _, backup := range damaged {
		if Restore(t.Context(), file, bytes.NewReader(backup)) == nil {
			t.Fatalf("restored %q", backup)
		}
		if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("a store was made from %q", backup)
		}
	}
}

func TestABackupWhoseRecordsMakeNoSenseIsRefused(t *testing.T) {
	s := openAt(t, Memory)
	putCodes(t, s, 0, 2, 1)
	chunks, err := readBackup(t.Context(), bytes.NewReader(backupOf(t, s)))
	succeed(t, err)
	codes := chunks[len(chunks)-1]
	for name, records := range map[string][]byte{
		"codes with no network": codes,
		"a record cut short":    slices.Concat(chunks[0], codes[:len(codes)-5]),
	} {
		var backup bytes.Buffer
		w, err := journal.NewBackupWriter(&backup)
		succeed(t, err)
		succeed(t, w.Append(records))
		succeed(t, w.Finish())
		if err := Restore(t.Context(), newFile(t), &backup); !errors.Is(err, journal.ErrDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// chunkSource gives some chunks to a replay.
func chunkSource(chunks ...[]byte) func() ([]byte, error) {
	return func() ([]byte, error) {
		if len(chunks) == 0 {
			return nil, io.EOF
		}
		next := chunks[0]
		chunks = chunks[1:]
		return next, nil
	}
}

// FuzzReplay feeds the decoders what a checksum would otherwise keep from them.
// Whatever they take must be saved and replayed to the same effect.
func FuzzReplay(f *testing.F) {
	seeds, err := journal.NewBackupReader(bytes.NewReader(readFixture(f, journal.Format, "backup")))
	succeed(f, err)
	for chunk, err := seeds.Next(); err == nil; chunk, err = seeds.Next() {
		f.Add(chunk)
	}
	rebuild := func(stream []byte) (saved []byte, err error) {
		st := newState(nil)
		err = replay(st, chunkSource(stream), func() {})
		if verdict := verify(chunkSource(stream)); (verdict == nil) != (err == nil) {
			return nil, fmt.Errorf("replay gave %q and verify %q", fmt.Sprint(err), fmt.Sprint(verdict))
		}
		if err != nil {
			return nil, err
		}
		err = save(st.all(), func(chunk []byte) error {
			saved = append(saved, chunk...)
			return nil
		})
		return saved, err
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		saved, err := rebuild(stream)
		if errors.Is(err, journal.ErrDamaged) || errors.Is(err, journal.ErrNewer) {
			return
		}
		succeed(t, err)
		again, err := rebuild(saved)
		succeed(t, err)
		if !bytes.Equal(again, saved) {
			t.Errorf("saved %q, and then %q", saved, again)
		}
	})
}
