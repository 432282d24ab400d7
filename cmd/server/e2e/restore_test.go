package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram/engram/internal/testenv/launch"
)

func wantFailure(t *testing.T, cmd *exec.Cmd, text string) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), text) {
		t.Errorf("%v gave %v and %q; want a failure that says %q", cmd.Args[1:], err, output, text)
	}
}

func TestRestoreCommand(t *testing.T) {
	t.Parallel()
	source := start(t, "memory")
	n := newNetwork(0, 5_000)
	held := holding{}
	source.must(t, n.create())
	source.must(t, n.upload("POST", 0, held))
	backup := source.backup(t)
	dir := t.TempDir()
	file := filepath.Join(dir, "engram.db")
	saved := filepath.Join(dir, "engram.backup")
	succeed(t, os.WriteFile(saved, backup, 0o600))

	cutShort := exec.Command(launch.Binary(t), "restore", "--store", file, "-")
	cutShort.Stdin = bytes.NewReader(backup[:len(backup)/2])
	wantFailure(t, cutShort, "cut short")
	succeed(t, exec.Command(launch.Binary(t), "restore", "--store", file, saved).Run())
	wantFailure(t, exec.Command(launch.Binary(t), "restore", "--store", file, saved), "never overwrites")

	if !n.fetch(t, start(t, file)).equal(held) {
		t.Error("the restored codes differ")
	}
}

func TestAStoreThatLostItsWriteAheadLogIsRefusedAndCanBeSalvaged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := filepath.Join(dir, "engram.db")
	salvaged := filepath.Join(dir, "new.db")
	s := start(t, file)
	n := newNetwork(0, 1)
	held := holding{}
	s.must(t, n.create())
	s.must(t, n.upload("POST", 0, held))
	s.kill()
	s = start(t, file)
	eventually(t, "the write-ahead log is moved into the file", func() bool {
		wal, err := os.Stat(file + "-wal")
		return err == nil && wal.Size() == 0
	})
	for id := 1; id <= 20; id++ {
		s.must(t, n.upload("POST", id, holding{}))
	}
	s.kill()
	succeed(t, os.Remove(file+"-wal"))

	refused := exec.CommandContext(t.Context(), launch.Binary(t), "--listen=127.0.0.1:0", "--store", file)
	wantFailure(t, refused, "rows 3 to 22")
	output, err := exec.Command(launch.Binary(t), "salvage", "--store", salvaged, file).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "first 2 of the log's 22 rows") {
		t.Fatalf("%v: %s", err, output)
	}
	if !n.fetch(t, start(t, salvaged)).equal(held) {
		t.Error("the salvaged codes differ")
	}
}

func TestSecondProcessOnAFileIsRefused(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "engram.db")
	first := start(t, file)
	wantFailure(t, exec.CommandContext(t.Context(), launch.Binary(t), "--listen=127.0.0.1:0", "--store", file),
		"another process")
	first.must(t, newNetwork(0, 1).create())
}
