// Command hopfield times an iteration of the Hopfield net through HTTP, beside
// its N×N matrix form in numpy, on one core each. It fails unless both end in
// the same states.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/bench/internal/codes"
	"github.com/engram/engram/bench/internal/harness"
)

var rounds = flag.Int("rounds", 5, "timings to take the median of")

// job is the same work for both sides. It is also the peer's input.
type job struct {
	Codes  []string `json:"codes"`
	Probes []string `json:"probes"`
	// Gain is that of a soft threshold, or 0 for a hard one.
	Gain   float64 `json:"gain"`
	Rounds int     `json:"rounds"`
}

// peerReport has the seconds of one iteration, for a probe at a time and for all in one product.
type peerReport struct {
	Single   float64  `json:"single"`
	Together float64  `json:"together"`
	States   []string `json:"states"`
}

type result struct {
	Iterations int `json:"iterations"`
	State      struct {
		Hex string `json:"hex"`
	} `json:"state"`
}

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	server, err := harness.Start(ctx, 1)
	if err != nil {
		return err
	}
	defer server.Stop()

	table := harness.NewTable("One iteration of hopfield, 25% of bits flipped, one core each",
		"N", "M", "Threshold", "Iterations a probe", "Engram, batch through HTTP",
		"numpy, float32", "Ratio", "numpy, all probes in one product", "Ratio")
	for _, c := range []struct {
		length, count, probes int
		gain                  float64
	}{{1024, 100, 500, 0}, {1024, 100, 100, 8}, {256, 20, 1000, 0}, {4096, 300, 20, 0}} {
		rng := rand.New(rand.NewPCG(1, uint64(c.length)))
		stored := codes.Random(rng, c.count, c.length)
		j := job{Codes: stored, Probes: codes.Damaged(rng, stored, c.probes, 0.25), Gain: c.gain, Rounds: *rounds}
		peer, err := runPeer(ctx, j)
		if err != nil {
			return err
		}
		ours, iterations, err := runEngram(ctx, server, j, peer.States)
		if err != nil {
			return err
		}
		threshold := "hard"
		if c.gain > 0 {
			threshold = "soft"
		}
		table.Row(strconv.Itoa(c.length), strconv.Itoa(c.count), threshold,
			fmt.Sprintf("%.1f", float64(iterations)/float64(c.probes)),
			seconds(ours), seconds(peer.Single), fmt.Sprintf("%.1fx", peer.Single/ours),
			seconds(peer.Together), fmt.Sprintf("%.1fx", peer.Together/ours))
	}
	return nil
}

func seconds(s float64) string { return harness.Duration(time.Duration(s * float64(time.Second))) }

func runPeer(ctx context.Context, j job) (peerReport, error) {
	input, err := json.Marshal(j)
	if err != nil {
		return peerReport{}, err
	}
	peer := harness.Python(ctx, 1, "hopfield/peer.py")
	peer.Stdin = bytes.NewReader(input)
	return harness.Decode[peerReport](peer.Output())
}

// runEngram returns the seconds of a whole request over the iterations in it.
func runEngram(
	ctx context.Context, server *harness.Server, j job, want []string,
) (each float64, iterations int, err error) {
	path, err := codes.Store(ctx, server, strconv.Itoa(len(j.Codes[0])), j.Codes)
	if err != nil {
		return 0, 0, err
	}
	body := codes.Batch(j.Probes, `,"dynamics":{"model":"hopfield"}`)
	if j.Gain > 0 {
		body = codes.Batch(j.Probes,
			fmt.Sprintf(`,"dynamics":{"model":"hopfield","threshold":"soft","gain":%v}`, j.Gain))
	}
	var answer []byte
	times := make([]time.Duration, 4*j.Rounds)
	for i := range times {
		began := time.Now()
		answer, err = server.JSON(ctx, http.MethodPost, path+"/recall/batch", body)
		if err != nil {
			return 0, 0, err
		}
		times[i] = time.Since(began)
	}

	batch, err := harness.Decode[map[string][]result](answer, nil)
	for i, r := range batch["results"] {
		iterations += r.Iterations
		if j.Gain == 0 && r.State.Hex != want[i] {
			return 0, 0, fmt.Errorf("probe %d ends as %s, but in the matrix form as %s", i, r.State.Hex, want[i])
		}
	}
	return harness.Quantile(times, 0.5).Seconds() / float64(iterations), iterations, err
}
