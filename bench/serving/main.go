// Command serving loads small recalls with wrk, beside the same server's
// /healthz, which shows what HTTP itself costs. The server has one core.
package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/engram/engram/bench/internal/codes"
	"github.com/engram/engram/bench/internal/harness"
)

var (
	rounds      = flag.Int("rounds", 5, "runs of wrk to take the median of")
	seconds     = flag.Int("seconds", 2, "length of a run")
	connections = flag.Int("connections", 32, "connections that wrk keeps open")
)

const (
	count, length = 1000, 256
	batchSize     = 1000
)

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	server, err := harness.Start(ctx, 1)
	if err != nil {
		return err
	}
	defer server.Stop()
	rng := rand.New(rand.NewPCG(1, 1))
	stored := codes.Random(rng, count, length)
	path, err := codes.Store(ctx, server, "serving", stored)
	if err != nil {
		return err
	}

	table := harness.NewTable(fmt.Sprintf("Recall on %d codes of %d bits, the server on one core", count, length),
		"Bits flipped", "Recalls a second under wrk", "/healthz a second", "Share",
		"A probe in a batch of "+strconv.Itoa(batchSize))
	for _, flips := range []float64{0.1, 0.25} {
		probes := codes.Damaged(rng, stored, batchSize, flips)
		recalls, checks, err := compare(ctx, server.URL, path, probes)
		if err != nil {
			return err
		}
		each, err := timeBatch(ctx, server, path, probes)
		if err != nil {
			return err
		}
		table.Row(fmt.Sprintf("%.0f%%", 100*flips), fmt.Sprintf("%.0f", recalls), fmt.Sprintf("%.0f", checks),
			fmt.Sprintf("%.0f%%", 100*recalls/checks), harness.Duration(each))
	}
	return nil
}

// script has wrk send the probes in turn, as requests that it formats once.
const script = `
local probes, requests, sent = {"%s"}, {}, 0
function init()
  for i, probe in ipairs(probes) do
    requests[i] = wrk.format("POST", nil, nil, '{"probe":{"hex":"' .. probe .. '"}}')
  end
end
function request()
  sent = sent + 1
  return requests[sent %% #requests + 1]
end
`

// compare runs the two loads in turns, so that both meet the same machine.
func compare(ctx context.Context, url, path string, probes []string) (recalls, checks float64, err error) {
	dir, err := os.MkdirTemp("", "engram-serving")
	if err != nil {
		return 0, 0, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "recall.lua")
	if err := os.WriteFile(file, fmt.Appendf(nil, script, strings.Join(probes, `","`)), 0o600); err != nil {
		return 0, 0, err
	}
	recallRates := make([]float64, *rounds)
	checkRates := make([]float64, *rounds)
	for i := range *rounds {
		recallRates[i], err = wrk(ctx, "-s", file, url+path+"/recall")
		if err != nil {
			return 0, 0, err
		}
		checkRates[i], err = wrk(ctx, url+"/healthz")
		if err != nil {
			return 0, 0, err
		}
	}
	return harness.Quantile(recallRates, 0.5), harness.Quantile(checkRates, 0.5), nil
}

var (
	rate     = regexp.MustCompile(`Requests/sec:\s*([\d.]+)`)
	failures = regexp.MustCompile(`Non-2xx|Socket errors`)
)

// wrk runs on the last core, away from the server, and returns requests a second.
func wrk(ctx context.Context, args ...string) (float64, error) {
	command := []string{
		"-c", strconv.Itoa(runtime.NumCPU() - 1),
		"wrk", "-t1", "-c", strconv.Itoa(*connections), "-d", strconv.Itoa(*seconds),
	}
	report, err := exec.CommandContext(ctx, "taskset", append(command, args...)...).CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("wrk: %w: %s", err, report)
	}
	found := rate.FindSubmatch(report)
	if found == nil || failures.Match(report) {
		return 0, fmt.Errorf("wrk: %s", report)
	}
	return strconv.ParseFloat(string(found[1]), 64)
}

func timeBatch(ctx context.Context, server *harness.Server, path string, probes []string) (time.Duration, error) {
	body := codes.Batch(probes, "")
	times := make([]time.Duration, 10**rounds)
	for i := range times {
		began := time.Now()
		answer, err := server.JSON(ctx, http.MethodPost, path+"/recall/batch", body)
		if err != nil {
			return 0, err
		}
		times[i] = time.Since(began)
		if matched := strings.Count(string(answer), `"matched"`); matched != len(probes) {
			return 0, fmt.Errorf("only %d of %d probes matched", matched, len(probes))
		}
	}
	return harness.Quantile(times, 0.5) / time.Duration(len(probes)), nil
}
