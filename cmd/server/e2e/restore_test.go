package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func wantFailure(t *testing.T, cmd *exec.Cmd, text string) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), text) {
		t.Errorf("%v gave %v and %q; want a failure that says %q", cmd.Args[1:], err, output, text)
	}
}

func TestRestoreCommand(t *testing.T) {
	t.Parallel()
	source, n, held := start(t, "memory"), newNetwork(0, 5_000), holding{}
	source.must(t, n.create())
	source.must(t, n.upload("POST", 0, held))
	backup := source.backup(t)
	dir := t.TempDir()
	file, saved := filepath.Join(dir, "engram.db"), filepath.Join(dir, "engram.backup")
	succeed(t, os.WriteFile(saved, backup, 0o600))

	cutShort := exec.Command(binary, "restore", "--store", file, "-")
	cutShort.Stdin = bytes.NewReader(backup[:len(backup)/2])
	wantFailure(t, cutShort, "cut short")
	succeed(t, exec.Command(binary, "restore", "--store", file, saved).Run())
	wantFailure(t, exec.Command(binary, "restore", "--store", file, saved), "never overwrites")

	if !n.fetch(t, start(t, file)).equal(held) {
		t.Error("the restored codes differ")
	}
}

func TestSecondProcessOnAFileIsRefused(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "engram.db")
	first := start(t, file)
	wantFailure(t, exec.CommandContext(t.Context(), binary, "--listen=127.0.0.1:0", "--store", file), "another process")
	first.must(t, newNetwork(0, 1).create())
}
