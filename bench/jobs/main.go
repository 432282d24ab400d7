// Command jobs times whole jobs through HTTP, each beside a peer or a floor.
package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/engram/engram/bench/internal/codes"
	"github.com/engram/engram/bench/internal/harness"
)

const network = "/v1/networks/bench"

func main() { harness.Main(timeJobs) }

// timeJobs times whole jobs on one core, each beside what it should be held against.
func timeJobs(ctx context.Context) error {
	table := harness.NewTable("Whole jobs, on one core", "Job", "Time", "Against", "Its time", "Ratio")
	report := func(job string, ours time.Duration, against string, theirs time.Duration) {
		table.Row(job, harness.Duration(ours), against, harness.Duration(theirs), fmt.Sprintf("%.2fx", float64(theirs)/float64(ours)))
	}
	for _, job := range []func(context.Context, reporter) error{timePairs, timeFilters, timeShifts, timeArray} {
		if err := job(ctx, report); err != nil {
			return err
		}
	}
	return nil
}

type reporter func(job string, ours time.Duration, against string, theirs time.Duration)

// medianTimes sends some requests in turn, so that all meet the same machine.
func medianTimes(ctx context.Context, server *harness.Server, turns int, requests ...func(turn int) (path, body string)) ([]time.Duration, error) {
	times := make([][]time.Duration, len(requests))
	for turn := range turns {
		for i, request := range requests {
			path, body := request(turn)
			start := time.Now()
			if _, err := server.JSON(ctx, http.MethodPost, network+path, body); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	medians := make([]time.Duration, len(times))
	for i := range times {
		medians[i] = harness.Quantile(times[i], 0.5)
	}
	return medians, nil
}

// timePairs has FAISS search for a sample of the codes, since all would take it minutes.
func timePairs(ctx context.Context, report reporter) error {
	for _, count := range []int{200_000, 1_000_000} {
		hashes := codes.Random(rand.New(rand.NewPCG(1, 2)), count, 256)
		peer := harness.Python(ctx, 1, "jobs/range_search.py", "31")
		peer.Stdin = strings.NewReader(strings.Join(hashes, "\n"))
		seconds, err := harness.Decode[float64](peer.Output())
		if err != nil {
			return err
		}
		file := []byte("hex\n" + strings.Join(hashes, "\n"))
		err = withNetwork(ctx, `{"length":256}`, "text/csv", file, func(server *harness.Server) error {
			times, err := medianTimes(ctx, server, 3, func(int) (string, string) { return "/pairs", `{"max_distance":31,"clusters":true}` })
			if err == nil {
				report(fmt.Sprintf("Clusters within 31 of 256 × %d", count), times[0], "FAISS's range search of each", time.Duration(seconds*float64(time.Second)))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withNetwork runs a job on a server that has one network, filled from a file.
func withNetwork(ctx context.Context, settings, contentType string, file []byte, job func(*harness.Server) error) error {
	server, err := harness.Start(ctx, 1)
	if err != nil {
		return err
	}
	defer server.Stop()
	if _, err := server.JSON(ctx, http.MethodPut, network, settings); err != nil {
		return err
	}
	if _, err := server.Do(ctx, http.MethodPut, network+"/codes", contentType, bytes.NewReader(file)); err != nil {
		return err
	}
	return job(server)
}

// timeFilters never repeats a filter, so that the server remembers none.
func timeFilters(ctx context.Context, report reporter) error {
	const count = 1_000_000
	rng := rand.New(rand.NewPCG(1, 2))
	hashes := codes.Random(rng, count, 256)
	probes := codes.Damaged(rng, hashes, 300, 0.1)
	file := []byte("id,hex,n\n")
	for i := range count {
		file = fmt.Appendf(file, "%d,%s,%d\n", i, hashes[i], i*7919%count)
	}
	return withNetwork(ctx, `{"length":256}`, "text/csv", file, func(server *harness.Server) error {
		recall := func(passing int) func(int) (string, string) {
			return func(turn int) (string, string) {
				filter := fmt.Sprintf(`{"n":{"gte":%d,"lt":%d}}`, 97*turn, 97*turn+passing)
				if passing == count {
					filter = "{}"
				}
				return "/recall", fmt.Sprintf(`{"probe":{"hex":"%s"},"filter":%s}`, probes[turn], filter)
			}
		}
		for _, passing := range []int{count * 9 / 10, count / 10, count / 100, count / 1_000} {
			times, err := medianTimes(ctx, server, 300, recall(passing), recall(count))
			if err != nil {
				return err
			}
			report(fmt.Sprintf("Recall among 1M, with a new filter that passes %g%%", 100*float64(passing)/count), times[0], "No filter", times[1])
		}
		return nil
	})
}

func timeShifts(ctx context.Context, report reporter) error {
	const length, count = 1023, 32
	var patterns []string
	for _, code := range codes.Random(rand.New(rand.NewPCG(1, 2)), count+length, length+1) {
		patterns = append(patterns, `{"hex":"0`+code[1:]+`"}`)
	}
	file := []byte(strings.Join(patterns[:count], "\n"))
	return withNetwork(ctx, `{"length":1023}`, "application/x-ndjson", file, func(server *harness.Server) error {
		times, err := medianTimes(ctx, server, 30,
			func(turn int) (string, string) {
				return "/recall", `{"max_shift":512,"probe":` + patterns[count+turn] + `}`
			},
			func(int) (string, string) {
				return "/recall/batch", `{"probes":[` + strings.Join(patterns[count:], ",") + `]}`
			})
		if err == nil {
			report("32 codes of 1,023 bits at every shift", times[0], "A batch of 1,023", times[1])
		}
		return err
	})
}

func timeArray(ctx context.Context, report reporter) error {
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, 100_000*384)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	const header = "{'descr': '<f4', 'fortran_order': False, 'shape': (100000, 384)}\n"
	file, err := binary.Append(append([]byte{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, byte(len(header)), 0}, header...), binary.LittleEndian, values)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "engram-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	server, err := harness.Start(ctx, 1, "--store", filepath.Join(folder, "engram.db"))
	if err != nil {
		return err
	}
	defer server.Stop()
	if _, err := server.JSON(ctx, http.MethodPut, network, `{"length":384,"kind":"analogue"}`); err != nil {
		return err
	}
	before, beforeErr := server.RSS()
	start := time.Now()
	_, err = server.Do(ctx, http.MethodPut, network+"/codes", "application/x-npy", bytes.NewReader(file))
	loaded := time.Since(start)
	const settling = 4 * time.Second
	time.Sleep(settling)
	after, afterErr := server.RSS()
	synced, syncErr := timeSyncedWrite(filepath.Join(folder, "copy"), file)
	report(fmt.Sprintf("Loading 100k × 384 from `.npy` into SQLite, which takes %d MB of RAM", (after-before)/1e6), loaded, "Writing the file and syncing", synced)
	return errors.Join(err, beforeErr, afterErr, syncErr)
}

func timeSyncedWrite(path string, data []byte) (time.Duration, error) {
	start := time.Now()
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	return time.Since(start), err
}
