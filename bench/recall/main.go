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
	hnsw   = flag.Bool("hnsw", false, "also report on FAISS's HNSW, which is not exact, where only near embeddings are wanted")
	beside = flag.String("beside", "", "run another build of the server, at this path, in place of the peers")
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
	radius        int     // if not 0, all the codes within it are wanted
	least         float64 // if not 0, all the codes that correlate so well are wanted
}

// nearCopy is the noise that leaves a probe at a cosine of 0.95 from its code.
const nearCopy = 0.329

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
	{name: "clustered, top 3", length: 384, count: 10_000, codes: clustered, noise: nearCopy, topK: 3},
	{name: "clustered, top 100", length: 384, count: 100_000, codes: clustered, noise: nearCopy, topK: 100},
	{name: "a quarter near copies, top 3", length: 384, count: 100_000, codes: heaped, noise: nearCopy, topK: 3},
	{name: "clustered, top 1", length: 384, count: 300_000, codes: clustered, noise: nearCopy, topK: 1},
	{name: "clustered, above 0.9", length: 384, count: 300_000, codes: clustered, noise: nearCopy, least: 0.9},
	{name: "pictures, top 1", length: 384, count: 300_000, codes: pictures, noise: nearCopy, topK: 1},
	{name: "clustered, top 1", length: 384, count: 1_000_000, codes: clustered, noise: nearCopy, topK: 1},
	{name: "clustered, above 0.9", length: 384, count: 1_000_000, codes: clustered, noise: nearCopy, least: 0.9},
	{name: "fingerprints, top 10 by Tanimoto", length: 2048, count: 1_000_000, codes: fingerprints, noise: 0.2, topK: 10},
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
		data, err := generate(ctx, w)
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
