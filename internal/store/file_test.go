package store

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store/journal"
	"github.com/engram/engram/internal/store/record"
	"github.com/engram/engram/internal/testenv/pgtest"
)

// runSQL runs statements on a store behind Engram's back.
func runSQL(t *testing.T, location, statements string) {
	t.Helper()
	if strings.HasPrefix(location, "postgres://") {
		succeed(t, pgtest.Exec(location, statements))
		return
	}
	db, err := sql.Open("sqlite", location)
	succeed(t, err)
	_, err = db.Exec(statements)
	succeed(t, errors.Join(err, db.Close()))
}

// closedStore leaves a store with a network in row 1 and codes in rows 2 to 4.
func closedStore(t *testing.T, location string) string {
	s := openAt(t, location)
	for i := range 3 {
		putCodes(t, s, i*1_000, 1_000, 1)
	}
	succeed(t, s.Close())
	return location
}

func rewrite(t *testing.T, file string, edit func([]byte) []byte) {
	data, err := os.ReadFile(file)
	succeed(t, err)
	succeed(t, os.WriteFile(file, edit(data), 0o600))
}

func digests(t *testing.T, dir string) map[string][sha256.Size]byte {
	entries, err := os.ReadDir(dir)
	succeed(t, err)
	sums := map[string][sha256.Size]byte{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		succeed(t, err)
		sums[entry.Name()] = sha256.Sum256(data)
	}
	return sums
}

func wantRefusal(t *testing.T, location string, want error) {
	t.Helper()
	s, err := Open(t.Context(), Config{Location: location})
	if err == nil {
		s.Close()
	}
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func wantRefusalUntouched(t *testing.T, file string, want error) {
	t.Helper()
	before := digests(t, filepath.Dir(file))
	wantRefusal(t, file, want)
	after := digests(t, filepath.Dir(file))
	if _, crashed := before["engram.db-wal"]; crashed {
		delete(after, "engram.db-shm") // SQLite's scratch index of the write-ahead log
	}
	if !maps.Equal(before, after) {
		t.Errorf("the files changed from %x to %x", before, after)
	}
}

func TestDamagedRowsAreRefused(t *testing.T) {
	for statement, want := range map[string]error{
		`UPDATE engram_head SET format = 99`:                                    journal.ErrNewer,
		`UPDATE engram_head SET head = substr(head, 2)`:                         journal.ErrDamaged,
		`DELETE FROM engram_head`:                                               journal.ErrDamaged,
		`DROP TABLE engram_rows`:                                                journal.ErrDamaged,
		`DELETE FROM engram_rows WHERE number = 3`:                              journal.ErrDamaged,
		`DELETE FROM engram_rows WHERE number = 4`:                              journal.ErrDamaged,
		`UPDATE engram_rows SET chunk = substr(chunk, 1, 100) WHERE number = 2`: journal.ErrDamaged,
	} {
		t.Run(statement, func(t *testing.T) {
			onEachDatabase(t, func(t *testing.T, location string) {
				runSQL(t, closedStore(t, location), statement)
				if filepath.IsAbs(location) {
					wantRefusalUntouched(t, location, want)
				} else {
					wantRefusal(t, location, want)
				}
			})
		})
	}
}

func TestDamagedFileIsRefusedUntouched(t *testing.T) {
	for name, c := range map[string]struct {
		edit func([]byte) []byte
		want error
	}{
		"flipped bit": {func(b []byte) []byte { b[bytes.Index(b, []byte("0001500"))+9] ^= 1; return b },
			journal.ErrDamaged},
		"half":          {func(b []byte) []byte { return b[:len(b)/2] }, journal.ErrDamaged},
		"first page":    {func(b []byte) []byte { return b[:8192] }, journal.ErrDamaged},
		"one byte":      {func(b []byte) []byte { return b[:1] }, journal.ErrForeign},
		"zeroed header": {func(b []byte) []byte { clear(b[:100]); return b }, journal.ErrForeign},
		"text":          {func([]byte) []byte { return bytes.Repeat([]byte("id,hex\n"), 999) }, journal.ErrForeign},
	} {
		t.Run(name, func(t *testing.T) {
			file := closedStore(t, newFile(t))
			rewrite(t, file, c.edit)
			wantRefusalUntouched(t, file, c.want)
		})
	}
}

func TestOtherProgramsDatabaseIsRefusedUntouched(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		file := newFile(t)
		runSQL(t, file, `PRAGMA journal_mode = `+mode+`; CREATE TABLE accounts (name TEXT)`)
		wantRefusalUntouched(t, file, journal.ErrForeign)
	}
}

// crashed returns a copy of an open store's files, as a crash would leave them.
func crashed(t *testing.T, s *Store) string {
	dir := t.TempDir()
	tx, err := s.lock(t.Context())
	succeed(t, err)
	defer s.unlock(tx)
	succeed(t, os.CopyFS(dir, os.DirFS(filepath.Dir(s.config.Location))))
	return filepath.Join(dir, "engram.db")
}

type futureChange struct{}

func (futureChange) encode(w *record.Writer) { kind(999).write(w) }
func (futureChange) apply(*state) error      { return nil }

func TestWriteAheadLogOfACrashIsReadButLeftAloneIfRefused(t *testing.T) {
	s := openAt(t, newFile(t))
	putCodes(t, s, 0, 10, 1)
	wantContents(t, openAt(t, crashed(t, s)), contentsOf(t, s))

	emptied := crashed(t, s)
	succeed(t, os.Truncate(emptied, 0))
	wantRefusalUntouched(t, emptied, journal.ErrDamaged)

	deleted := crashed(t, s)
	succeed(t, os.Remove(deleted))
	wantContents(t, openAt(t, deleted), contents{})

	succeed(t,
		s.commit(t.Context(), write{
			plan: func(*state) (proposal, error) { return proposal{change: futureChange{}}, nil },
		}))
	wantRefusalUntouched(t, crashed(t, s), journal.ErrNewer)
}

func TestFileInUseIsRefusedByAnyName(t *testing.T) {
	t.Parallel()
	file := closedStore(t, newFile(t))
	s := openAt(t, file)
	symbolic := newFile(t)
	hard := newFile(t)
	succeed(t, errors.Join(os.Symlink(file, symbolic), os.Link(file, hard)))
	for _, name := range []string{file, symbolic, hard} {
		wantRefusal(t, name, journal.ErrInUse)
	}
	putCodes(t, s, 0, 1, 2)
}

func TestOddPathsWorkAndFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix file names and permissions")
	}
	for _, name := range []string{"a b?mode=memory#c%41&é.db", ":memory:", "file:x"} {
		dir := t.TempDir()
		t.Chdir(dir)
		s := openAt(t, name)
		putCodes(t, s, 0, 1, 1)
		entries, err := os.ReadDir(dir)
		succeed(t, err)
		for _, entry := range entries {
			info, err := entry.Info()
			succeed(t, err)
			if !strings.HasPrefix(entry.Name(), name) || info.Mode().Perm() != 0o600 {
				t.Errorf("store %q made %q with mode %v", name, entry.Name(), info.Mode())
			}
		}
		if countCodes(t, restart(t, s)) != 1 {
			t.Errorf("store %q lost its code", name)
		}
	}
}

func TestWritesStopWhenTheFileIsRemoved(t *testing.T) {
	file := newFile(t)
	s := openAt(t, file)
	putCodes(t, s, 0, 1, 1)
	succeed(t, os.Remove(file))
	refused(t, s.DeleteNetwork(t.Context(), "n"), fault.Unavailable, "removed")
	refused(t, s.Ready(t.Context()), fault.Unavailable, "removed")
}
