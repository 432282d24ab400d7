// Command load times durable loads and restarts beside PostgreSQL's COPY, small
// writes, and recalls while heavy work goes on.
package main

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/testenv/pgtest"
)

var (
	codeCount = flag.Int("codes", 1_000_000, "codes of 256 bits in the file; ten times as many are loaded too")
	rounds    = flag.Int("rounds", 3, "loads of which the median is shown")
	only      = flag.String("only", "", "run one part: load, writes or latency")
)

const network = "/v1/networks/codes"

// bench has a folder for SQLite files, and a cluster on the same disk.
type bench struct {
	dir     string
	cluster *pgtest.Cluster
}

func main() {
	harness.Main(func(ctx context.Context) (err error) {
		var b bench
		if err := harness.Build(); err != nil {
			return err
		}
		if b.dir, err = os.MkdirTemp("", "engram-load-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
		if b.cluster, err = pgtest.New(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, b.cluster.Close()) }()

		for _, part := range []struct {
			name string
			run  func(context.Context) error
		}{{"load", b.loads}, {"writes", b.smallWrites}, {"latency", b.latencies}} {
			if *only != "" && *only != part.name {
				continue
			}
			if err := part.run(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// storeKind is a database that Engram can keep its log in.
type storeKind struct {
	name  string
	fresh func() (location string, err error)
}

func (b bench) stores() []storeKind {
	return []storeKind{{"SQLite", b.newFile}, {"PostgreSQL", b.cluster.NewDatabase}}
}

func (b bench) newFile() (string, error) {
	file, err := os.CreateTemp(b.dir, "*.db")
	if err != nil {
		return "", err
	}
	return file.Name(), file.Close()
}

// start runs a server on a new store that has an empty network.
func (k storeKind) start(ctx context.Context) (server *harness.Server, location string, err error) {
	if location, err = k.fresh(); err != nil {
		return nil, "", err
	}
	if server, err = harness.Start(ctx, 0, "--store", location); err != nil {
		return nil, "", err
	}
	if _, err := server.JSON(ctx, "PUT", network, `{"length":256}`); err != nil {
		server.Stop()
		return nil, "", err
	}
	return server, location, nil
}

// codeFile returns a CSV of random codes whose ids are their row numbers.
func codeFile(codes int, seed byte) []byte {
	random := rand.NewChaCha8([32]byte{seed})
	file := append(make([]byte, 0, 76*codes), "id,hex\n"...)
	for id := range codes {
		file = append(strconv.AppendInt(file, int64(id), 10), ',')
		file = append(append(file, randomHex(random)...), '\n')
	}
	return file
}

func randomHex(random *rand.ChaCha8) string {
	var code [32]byte
	_, _ = random.Read(code[:]) // never fails
	return hex.EncodeToString(code[:])
}

func upload(ctx context.Context, server *harness.Server, method, path string, file []byte) error {
	_, err := server.Do(ctx, method, path+"/codes", "text/csv", bytes.NewReader(file))
	return err
}
