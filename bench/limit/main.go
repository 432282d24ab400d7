// Command limit fills one network to the limit on codes, recalls from it, and
// restarts it. At that size it needs 24 GB of RAM and 20 GB of disk.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/engram/engram/bench/internal/codes"
	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/limits"
)

var count = flag.Int("codes", limits.Codes, "codes of 256 bits, in millions that are uploaded one by one")

const (
	network     = "/v1/networks/limit"
	uploadCodes = 1_000_000
)

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "engram-limit-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	store := filepath.Join(dir, "engram.db")
	table := harness.NewTable(fmt.Sprintf("%d codes of 256 bits in SQLite, on all cores", *count), "Work", "Result")

	samples, err := fill(ctx, table, store)
	if err != nil {
		return err
	}
	began := time.Now()
	server, err := harness.Start(ctx, 0, "--store", store)
	if err != nil {
		return err
	}
	defer server.Stop()
	table.Row("Restart", harness.Duration(time.Since(began)))
	return timeRecalls(ctx, table, server, samples)
}

// fill loads the codes, and returns the first of each upload in hex.
func fill(ctx context.Context, table harness.Table, store string) (samples []string, err error) {
	server, err := harness.Start(ctx, 0, "--store", store)
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	if _, err := server.JSON(ctx, http.MethodPut, network, `{"length":256}`); err != nil {
		return nil, err
	}
	var loading time.Duration
	for first := 0; first < *count; first += uploadCodes {
		file, sample := codeFile(first)
		samples = append(samples, sample)
		began := time.Now()
		if _, err := server.Do(ctx, http.MethodPost, network+"/codes", "text/csv", bytes.NewReader(file)); err != nil {
			return nil, err
		}
		loading += time.Since(began)
	}
	ram, ramErr := server.RSS()
	peak, peakErr := server.PeakRSS()
	file, fileErr := os.Stat(store)
	if err := errors.Join(ramErr, peakErr, fileErr); err != nil {
		return nil, err
	}
	table.Row("Load, a million at a time", harness.Duration(loading))
	table.Row("RAM; its peak; the file",
		fmt.Sprintf("%s; %s; %s", gigabytes(ram), gigabytes(peak), gigabytes(file.Size())))

	_, err = server.JSON(ctx, http.MethodPost, network+"/codes", `{"codes":[{"id":"more","hex":"`+samples[0]+`"}]}`)
	if *count == limits.Codes && (err == nil || !strings.Contains(err.Error(), "413")) {
		return nil, errors.Join(errors.New("a code past the limit got no 413"), err)
	}
	return samples, nil
}

func gigabytes(bytes int64) string { return fmt.Sprintf("%.1f GB", float64(bytes)/1e9) }

// codeFile returns a CSV of random codes whose ids count from first, and the first code.
func codeFile(first int) (file []byte, sample string) {
	hexes := codes.Random(rand.New(rand.NewPCG(uint64(first), 1)), uploadCodes, 256)
	file = append(make([]byte, 0, 76*uploadCodes), "id,hex\n"...)
	for i, code := range hexes {
		file = fmt.Appendf(file, "%d,%s\n", first+i, code)
	}
	return file, hexes[0]
}
