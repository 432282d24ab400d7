// Command recall times exact recall through HTTP beside its peers in their own
// process, turn and turn about, and checks that all give the same answers.
package main

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
)

var (
	only   = flag.String("only", "", "run the workloads whose names match this regular expression")
	scale  = flag.Float64("scale", 1, "multiply the number of codes by this")
	cores  = flag.Int("cores", 1, "cores that each side may use")
	rounds = flag.Int("rounds", 7, "turns that each side takes")
	each   = flag.Bool("each", false, "also print the time of each peer")
)

// In a round, so many probes are sent in each way.
const (
	singleProbes = 64 // the first few find that the other side has emptied the cache
	batchProbes  = 128
	clients      = 32
	clientProbes = 32 // by each client
	roundProbes  = singleProbes + batchProbes + clients*clientProbes
)

// workload is a network and what is asked of it.
type workload struct {
	name          string
	length, count int
	codes         distribution
	noise         float64 // the share of bits flipped, or the deviation added to values
	softProbes    bool    // the probes to binary codes are values
	topK          int
	radius        int // if not 0, all the codes within it are wanted
}

var workloads = []workload{
	{name: "top 3", length: 256, count: 1_000_000, noise: 0.25, topK: 3},
	{name: "top 3", length: 256, count: 10_000_000, noise: 0.25, topK: 3},
	{name: "top 3", length: 64, count: 2_000_000, noise: 0.1, topK: 3},
	{name: "top 3", length: 64, count: 20_000_000, noise: 0.1, topK: 3},
	{name: "top 3", length: 1024, count: 200_000, noise: 0.25, topK: 3},
	{name: "top 3", length: 1024, count: 2_000_000, noise: 0.25, topK: 3},
	{name: "top 3", length: 8192, count: 20_000, noise: 0.25, topK: 3},
	{name: "top 3", length: 8192, count: 250_000, noise: 0.25, topK: 3},
	{name: "top 3, photographs", length: 256, count: 1_000_000, codes: photographs, noise: 0.1, topK: 3},
	{name: "top 1, 8% flipped", length: 256, count: 1_000_000, noise: 0.08, topK: 1},
	{name: "top 1,000", length: 256, count: 1_000_000, noise: 0.25, topK: 1000},
	{name: "within 31", length: 256, count: 1_000_000, noise: 0.1, radius: 31},
	{name: "within 31, skewed", length: 256, count: 1_000_000, codes: skewed, noise: 0.1, radius: 31},
	{name: "within 31, photographs", length: 256, count: 1_000_000, codes: photographs, noise: 0.1, radius: 31},
	{name: "analogue probes", length: 256, count: 100_000, noise: 1, softProbes: true, topK: 3},
	{name: "analogue codes", length: 128, count: 300_000, codes: gaussian, noise: 1, topK: 3},
	{name: "analogue codes", length: 384, count: 100_000, codes: gaussian, noise: 1, topK: 3},
	{name: "analogue codes, positive", length: 384, count: 100_000, codes: positive, noise: 1, topK: 3},
	{name: "analogue codes", length: 1536, count: 100_000, codes: gaussian, noise: 1, topK: 3},
}

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	table := harness.NewTable("Recall: the median time for a probe, and the quickest peer's as a multiple of it",
		"Work", "One client", "Ratio", strconv.Itoa(clients)+" clients", "Ratio",
		"Batch of "+strconv.Itoa(batchProbes), "Ratio", "Peer, single; batch")
	for _, w := range workloads {
		w.count = int(float64(w.count) * *scale)
		name := fmt.Sprintf("%d × %s, %s", w.length, abbreviate(w.count), w.name)
		if !wanted.MatchString(name) {
			continue
		}
		data, err := generate(w)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		c, err := compare(ctx, data)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		table.Row(append([]string{name}, c.cells()...)...)
		if *each {
			c.printPeers()
		}
	}
	return nil
}

func abbreviate(count int) string {
	if count >= 1e6 {
		return fmt.Sprintf("%gM", float64(count)/1e6)
	}
	return fmt.Sprintf("%gk", float64(count)/1e3)
}
