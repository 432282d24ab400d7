package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/testenv/pgtest"
)

var (
	stopCluster   = func() error { return nil }
	sharedCluster = sync.OnceValues(func() (*pgtest.Cluster, error) {
		cluster, err := pgtest.New(pgtest.NoSync)
		if err == nil {
			stopCluster = cluster.Close
		}
		return cluster, err
	})
)

func TestMain(m *testing.M) {
	m.Run()
	if err := stopCluster(); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// failer is what *testing.T and *rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
	Cleanup(func())
}

func succeed(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func refused(t failer, err error, kind fault.Kind, text string) {
	t.Helper()
	if err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v; want a fault of kind %d that says %q", err, kind, text)
	}
}

func eventually(t failer, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "engram.db") }

func newDatabase(t *testing.T) string {
	cluster, err := sharedCluster()
	pgtest.Require(t, err)
	url, err := cluster.NewDatabase()
	succeed(t, err)
	return url
}

func newProxy(t *testing.T, url string) *pgtest.Proxy {
	cluster, _ := sharedCluster()
	return cluster.Proxy(t, url)
}

// onEachDatabase runs a test with the location of a new store of each durable kind.
func onEachDatabase(t *testing.T, test func(t *testing.T, location string)) {
	t.Parallel()
	for name, location := range map[string]func(*testing.T) string{"sqlite": newFile, "postgres": newDatabase} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, location(t))
		})
	}
}

func openAt(t failer, location string) *Store {
	t.Helper()
	return openWith(t, Config{Location: location})
}

func openWith(t failer, config Config) *Store {
	t.Helper()
	s, err := Open(t.Context(), config)
	succeed(t, err)
	t.Cleanup(func() { succeed(t, s.Close()) })
	return s
}

func restart(t failer, s *Store) *Store {
	t.Helper()
	succeed(t, s.Close())
	return openWith(t, s.config)
}

var shape256 = pattern.Shape{Length: 256, Kind: pattern.Binary}

func makeNetwork(t failer, s *Store, name string, shape pattern.Shape) {
	t.Helper()
	_, _, err := s.PutNetwork(t.Context(), name, NetworkSettings{Length: &shape.Length, Kind: &shape.Kind})
	succeed(t, err)
}

// randomCodes returns codes of shape256 with the ids from first on. Each seed
// gives other bits.
func randomCodes(t failer, first, count int, seed uint64) *bank.Batch {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, uint64(first)))
	batch := bank.NewBatch(shape256)
	for i := range count {
		bits := pattern.Bits{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()}
		if err := batch.Add(bank.Code{ID: fmt.Sprintf("%07d", first+i), Bits: bits}); err != nil {
			succeed(t, err)
		}
	}
	return batch
}

// putCodes upserts random codes into the network "n", which it makes if need be.
func putCodes(t failer, s *Store, first, count int, seed uint64) {
	t.Helper()
	makeNetwork(t, s, "n", shape256)
	_, err := s.UpsertCodes(t.Context(), "n", randomCodes(t, first, count, seed))
	succeed(t, err)
}

func countCodes(t failer, s *Store) int {
	t.Helper()
	n, err := s.Network(t.Context(), "n")
	succeed(t, err)
	return n.Codes.Len()
}

// contents are the codes of each network, by name and then by id.
type contents map[string]map[string]string

func spell(code bank.Code) string {
	data, _ := binary.Append(nil, binary.BigEndian, code.Values)
	if code.Values == nil {
		data, _ = binary.Append(nil, binary.BigEndian, []uint64(code.Bits))
	}
	return string(data) + "|" + string(code.Output) + "|" + string(code.Metadata)
}

func contentsOf(t failer, s *Store) contents {
	t.Helper()
	list, err := s.Networks(t.Context())
	succeed(t, err)
	all := contents{}
	for _, n := range list {
		all[n.Name] = map[string]string{}
		for code := range n.Codes.All() {
			all[n.Name][code.ID] = spell(code)
		}
	}
	return all
}

func wantContents(t failer, s *Store, want contents) {
	t.Helper()
	if got := contentsOf(t, s); !maps.EqualFunc(got, want, maps.Equal) {
		t.Fatalf("the store holds %.500s\nwant %.500s", fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
	}
}

func backupOf(t failer, s *Store) []byte {
	t.Helper()
	backup, err := s.Backup(t.Context())
	succeed(t, err)
	var file bytes.Buffer
	succeed(t, backup.Write(&file))
	return file.Bytes()
}

// observations counts what an Observer is told.
type observations struct {
	mu     sync.Mutex
	counts map[string]int
}

func (o *observations) add(event string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.counts == nil {
		o.counts = map[string]int{}
	}
	o.counts[event]++
}

func (o *observations) count(event string) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.counts[event]
}

func (o *observations) StoreOperation(operation string, _ time.Duration, err error) {
	if err == nil {
		o.add(operation)
	}
}
func (o *observations) NetworkDeleted(name string)    { o.add("deleted network " + name) }
func (o *observations) RecogniserDeleted(name string) { o.add("deleted recogniser " + name) }
