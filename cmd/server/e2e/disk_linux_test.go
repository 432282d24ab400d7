package e2e

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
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

// smallDisk returns a folder that has only so much room.
func smallDisk(t *testing.T, size string) string {
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size="+size); err != nil {
		t.Skipf("needs the right to mount a small file system: %v", err)
	}
	t.Cleanup(func() { succeed(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	return dir
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	dir := smallDisk(t, "16m")
	file := filepath.Join(dir, "engram.db")
	ballast := filepath.Join(dir, "ballast")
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

var compactionFailed = regexp.MustCompile(`engram_store_errors_total\{operation="compact"\} [1-9]`)

func TestCompactionDoesNotFillTheDisk(t *testing.T) {
	t.Parallel()
	t.Run("no room for the write-ahead log", func(t *testing.T) { compactWithRoom(t, 2<<20) })
	t.Run("room for that alone", func(t *testing.T) { compactWithRoom(t, 6<<20) })
}

func compactWithRoom(t *testing.T, room int64) {
	t.Parallel()
	dir := smallDisk(t, "32m")
	file := filepath.Join(dir, "engram.db")
	s := start(t, file)
	first := newNetwork(0, 70_000)
	second := newNetwork(1, 70_000)
	for _, n := range []*network{first, second} {
		s.must(t, n.create())
		s.must(t, n.upload("POST", 0, holding{}))
	}
	free := func() int64 {
		var disk syscall.Statfs_t
		succeed(t, syscall.Statfs(dir, &disk))
		return int64(disk.Bavail) * disk.Bsize
	}
	// A truncated file shows its new size before its space is free, so ask the disk.
	eventually(t, "the write-ahead log is trimmed", func() bool {
		store, err := os.Stat(file)
		return err == nil && store.Size()+free() > 32<<20-256<<10
	})
	succeed(t, os.WriteFile(filepath.Join(dir, "ballast"), make([]byte, free()-room), 0o600))

	// Half of the log becomes garbage, but a snapshot of the rest cannot fit.
	s.must(t, request{method: "DELETE", path: first.path})
	eventually(t, "a compaction has failed", func() bool {
		return compactionFailed.Match(s.must(t, request{method: "GET", path: "/metrics"}))
	})
	s.must(t, request{method: "DELETE", path: second.path})
	eventually(t, "the space is free again", func() bool { return free() > 16<<20 })
}

// A limit on the size of files refuses writes as a quota does, and needs no rights.
func TestFileSizeLimit(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "engram.db")
	s := start(t, file, "/bin/sh", "-c", `ulimit -f 6000 && exec "$@"`, "sh")
	n := newNetwork(0, 5_000)
	held := fill(t, s, n)
	wantHolding(t, s, n, held)
	s.kill()
	wantHolding(t, start(t, file), n, held)
}
