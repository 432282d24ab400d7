package e2e

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// fill uploads codes until one upload is refused, and returns those that were not.
func fill(t *testing.T, s *server, n *network) holding {
	s.must(t, n.create())
	held := holding{}
	for range 100 {
		after := maps.Clone(held)
		a := s.send(n.upload("POST", len(held), after))
		if a.ok() {
			held = after
			continue
		}
		if a.status != http.StatusInsufficientStorage || !a.says("disk") || len(held) == 0 {
			t.Fatalf("after %d codes: %v", len(held), a)
		}
		return held
	}
	t.Fatal("the disk never filled")
	return nil
}

func wantHolding(t *testing.T, s *server, n *network, want holding) {
	t.Helper()
	if got := n.fetch(t, s); !got.equal(want) {
		t.Fatalf("the server has %d codes, which are not the %d acknowledged", len(got), len(want))
	}
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=16m"); err != nil {
		t.Skipf("needs the right to mount a small file system: %v", err)
	}
	t.Cleanup(func() { succeed(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	file, ballast := filepath.Join(dir, "engram.db"), filepath.Join(dir, "ballast")
	succeed(t, os.WriteFile(ballast, make([]byte, 6<<20), 0o600))

	s, n := start(t, file), newNetwork(0, 5_000)
	held := fill(t, s, n)
	wantHolding(t, s, n, held)

	// It starts, and serves reads, with the disk as full as can be.
	s.kill()
	if os.WriteFile(ballast, make([]byte, 16<<20), 0o600) == nil {
		t.Fatal("the disk has room")
	}
	s = start(t, file)
	wantHolding(t, s, n, held)

	// Writes go on as soon as there is room.
	succeed(t, os.Remove(ballast))
	s.must(t, n.upload("POST", len(held), held))
	s.kill()
	wantHolding(t, start(t, file), n, held)
}

// A limit on the size of files refuses writes as a quota does, and needs no rights.
func TestFileSizeLimit(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "engram.db")
	s, n := start(t, file, "/bin/sh", "-c", `ulimit -f 6000 && exec "$@"`, "sh"), newNetwork(0, 5_000)
	held := fill(t, s, n)
	wantHolding(t, s, n, held)
	s.kill()
	wantHolding(t, start(t, file), n, held)
}
