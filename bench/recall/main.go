// Command recall times exact recall through HTTP beside FAISS in its own
// process, turn and turn about, and checks that the two give the same answers.
package main

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/engram/engram/bench/internal/harness"
)

var (
	only   = flag.String("only", "", "run the workloads whose names match this regular expression")
	scale  = flag.Float64("scale", 1, "multiply the number of codes by this")
	rounds = flag.Int("rounds", 7, "turns that each side takes")
)

const (
	batchProbes  = 128
	singleProbes = 64 // in a round; the first few find that the other side has emptied the cache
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
	cores         []int
}

var workloads = []workload{
	{name: "top 3", length: 256, count: 1_000_000, noise: 0.25, topK: 3, cores: []int{1, 2}},
	{name: "top 3", length: 64, count: 2_000_000, noise: 0.1, topK: 3, cores: []int{1}},
	{name: "top 3", length: 1024, count: 200_000, noise: 0.25, topK: 3, cores: []int{1}},
	{name: "top 3", length: 8192, count: 20_000, noise: 0.25, topK: 3, cores: []int{1}},
	{name: "top 3, skewed", length: 256, count: 1_000_000, codes: skewed, noise: 0.1, topK: 3, cores: []int{1}},
	{name: "top 3, clustered", length: 256, count: 1_000_000, codes: clustered, noise: 0.1, topK: 3, cores: []int{1}},
	{name: "top 1,000", length: 256, count: 1_000_000, noise: 0.25, topK: 1000, cores: []int{1}},
	{name: "within 31", length: 256, count: 1_000_000, noise: 0.1, radius: 31, cores: []int{1}},
	{name: "within 31, skewed", length: 256, count: 1_000_000, codes: skewed, noise: 0.1, radius: 31, cores: []int{1}},
	{name: "within 31, clustered", length: 256, count: 1_000_000, codes: clustered, noise: 0.05, radius: 31, cores: []int{1}},
	{name: "within 31", length: 256, count: 10_000_000, noise: 0.1, radius: 31, cores: []int{2}},
	{name: "analogue probes", length: 256, count: 100_000, noise: 1, softProbes: true, topK: 3, cores: []int{1}},
	{name: "analogue codes", length: 256, count: 50_000, codes: gaussian, noise: 1, topK: 3, cores: []int{1}},
	{name: "analogue codes, positive", length: 256, count: 50_000, codes: positive, noise: 1, topK: 3, cores: []int{1}},
}

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	table := harness.NewTable(fmt.Sprintf("Recall: median time a probe, alone and in a batch of %d", batchProbes),
		"Work", "Cores", "Single", "FAISS", "Ratio", "Batch", "FAISS", "Ratio", "Batch probes/s")
	for _, w := range workloads {
		w.count = int(float64(w.count) * *scale)
		name := fmt.Sprintf("%d × %s, %s", w.length, abbreviate(w.count), w.name)
		if !wanted.MatchString(name) {
			continue
		}
		data := generate(w)
		for _, cores := range w.cores {
			single, batch, err := compare(ctx, data, cores)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			row := append([]string{name, strconv.Itoa(cores)}, single.cells()...)
			row = append(row, batch.cells()...)
			table.Row(append(row, fmt.Sprintf("%.0f", 1/median(batch.engram).Seconds()))...)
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

// timings holds the time a probe took in each of some requests.
type timings struct {
	engram, faiss []time.Duration
}

func median(times []time.Duration) time.Duration { return harness.Quantile(times, 0.5) }

func (t timings) cells() []string {
	ours, theirs := median(t.engram), median(t.faiss)
	return []string{harness.Duration(ours), harness.Duration(theirs), fmt.Sprintf("%.1fx", float64(theirs)/float64(ours))}
}
