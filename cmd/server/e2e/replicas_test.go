package e2e

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/engram/engram/internal/testenv/pgtest"
)

const registersPath = "/v1/networks/registers"

// call is a read (GET), write (POST) or DELETE of one code.
type call struct{ method, id, hex string }

// outcome is what a call learnt of the code as it was before.
type outcome struct {
	known, existed bool
	hex            string // for a read
}

// registers treats each code as a register, which is empty if there is no code.
var registers = porcupine.Model{
	Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
		byID := map[string][]porcupine.Operation{}
		for _, op := range history {
			byID[op.Input.(call).id] = append(byID[op.Input.(call).id], op)
		}
		return slices.Collect(maps.Values(byID))
	},
	Init: func() any { return "" },
	Step: func(state, input, output any) (bool, any) {
		held := state.(string)
		c := input.(call)
		o := output.(outcome)
		if c.method == http.MethodGet {
			return o.hex == held, held
		}
		return !o.known || o.existed == (held != ""), c.hex
	},
}

var hexField = regexp.MustCompile(`"hex":"(\w+)"`)

// perform makes a call. It reports false if the call is certain to have had no effect.
func (c call) perform(t *testing.T, s *server) (outcome, bool) {
	r := request{method: c.method, path: registersPath + "/codes/" + c.id}
	if c.method == http.MethodPost {
		r.path = registersPath + "/codes"
		r.body = fmt.Sprintf(`{"codes":[{"id":%q,"hex":%q}]}`, c.id, c.hex)
	}
	switch a := s.send(r); {
	case a.ok() && c.method == http.MethodGet:
		return outcome{known: true, existed: true, hex: string(hexField.FindSubmatch(a.body)[1])}, true
	case a.ok():
		return outcome{known: true, existed: !a.says(`"created":1`)}, true
	case a.status == http.StatusNotFound && a.says("no code"):
		return outcome{known: true}, true
	case a.status == 0:
		return outcome{}, c.method != http.MethodGet && !a.says("connection refused")
	case a.status == http.StatusServiceUnavailable:
		return outcome{}, a.says("fate is unknown")
	default:
		t.Errorf("%+v: %v", c, a)
		return outcome{}, false
	}
}

// fleet is some replicas and the history of the calls made to them.
type fleet struct {
	replicas [3]atomic.Pointer[server]
	answered [3]atomic.Int64
	clock    atomic.Int64
	mu       sync.Mutex
	history  []porcupine.Operation
}

func (f *fleet) runClient(ctx context.Context, t *testing.T, client int) {
	random := rand.New(rand.NewPCG(3, uint64(client)))
	for ctx.Err() == nil {
		began := f.clock.Add(1)
		replica := random.IntN(len(f.replicas))
		c := call{
			method: []string{"GET", "GET", "POST", "POST", "DELETE"}[random.IntN(5)],
			id:     fmt.Sprint(random.IntN(4)),
		}
		if c.method == http.MethodPost {
			c.hex = fmt.Sprintf("%016x", began)
		}
		o, counts := c.perform(t, f.replicas[replica].Load())
		ended := f.clock.Add(1)
		if o.known {
			f.answered[replica].Add(1)
		} else {
			ended = math.MaxInt64
			time.Sleep(5 * time.Millisecond)
		}
		if counts {
			f.mu.Lock()
			f.history = append(f.history, porcupine.Operation{
				ClientId: client,
				Input:    c,
				Call:     began,
				Output:   o,
				Return:   ended,
			})
			f.mu.Unlock()
		}
	}
}

// makeGarbage keeps the replicas compacting.
func (f *fleet) makeGarbage(ctx context.Context, n *network) {
	for turn := 0; ctx.Err() == nil; turn++ {
		f.replicas[turn%len(f.replicas)].Load().send(n.upload("PUT", 0, holding{}))
		time.Sleep(30 * time.Millisecond)
	}
}

// await returns when each of these replicas has answered some more calls.
func (f *fleet) await(t *testing.T, replicas ...int) {
	for _, i := range replicas {
		enough := f.answered[i].Load() + 100
		eventually(t, fmt.Sprintf("replica %d answers", i), func() bool { return f.answered[i].Load() >= enough })
	}
}

func TestReplicasAreLinearizableThroughFailures(t *testing.T) {
	t.Parallel()
	cluster, err := pgtest.New(pgtest.NoSync)
	pgtest.Require(t, err)
	t.Cleanup(func() { succeed(t, cluster.Close()) })
	url := cluster.URL("postgres")

	var f fleet
	for i := range f.replicas {
		f.replicas[i].Store(start(t, url))
	}
	garbage := newNetwork(0, 1_000)
	f.replicas[0].Load().must(t, request{method: "PUT", path: registersPath, body: `{"length":64}`})
	f.replicas[1].Load().must(t, garbage.create())

	var clients sync.WaitGroup
	defer clients.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	clients.Go(func() { f.makeGarbage(ctx, garbage) })
	for client := range 8 {
		clients.Go(func() { f.runClient(ctx, t, client) })
	}

	f.await(t, 0, 1, 2)
	f.replicas[0].Load().kill()
	f.await(t, 1, 2)
	cluster.Crash()
	a := f.replicas[1].Load().send(request{method: "GET", path: "/readyz"})
	if a.status != http.StatusServiceUnavailable {
		t.Errorf("/readyz without the database: %v", a)
	}
	succeed(t, cluster.Start())
	f.await(t, 1, 2)
	f.replicas[0].Store(start(t, url))
	f.await(t, 0, 1, 2)
	eventually(t, "the log has been compacted", func() bool { return headOf(t, url).Snapshot != 0 })
	stop()
	clients.Wait()

	if verdict := porcupine.CheckOperationsTimeout(registers, f.history, time.Minute); verdict != porcupine.Ok {
		t.Errorf("the history of %d calls is %s", len(f.history), verdict)
	}
	t.Logf("%d calls", len(f.history))
	want := start(t, url).backup(t)
	for i := range f.replicas {
		if !bytes.Equal(f.replicas[i].Load().backup(t), want) {
			t.Errorf("replica %d differs from one that has just started", i)
		}
	}
}
