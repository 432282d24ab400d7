package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/engram/engram/bench/internal/harness"
)

// timings holds the time that a probe took in each of some requests.
type timings struct {
	engram []time.Duration
	peers  map[string][]time.Duration
}

// comparison has the timings of each way of sending probes. The peers are
// libraries, which serve many clients as they do one.
type comparison struct {
	single, batch timings
	crowd         []time.Duration
	otherCrowd    []time.Duration // of another build, if that is the rival
}

func median(times []time.Duration) time.Duration { return harness.Quantile(times, 0.5) }

func (t timings) quickestPeer() (name string, each time.Duration) {
	name = slices.MinFunc(slices.Collect(maps.Keys(t.peers)), func(a, b string) int {
		return cmp.Compare(median(t.peers[a]), median(t.peers[b]))
	})
	return name, median(t.peers[name])
}

func (c comparison) cells() []string {
	against := func(ours []time.Duration, theirs time.Duration) []string {
		return []string{harness.Duration(median(ours)), fmt.Sprintf("%.3gx", float64(theirs)/float64(median(ours)))}
	}
	singlePeer, single := c.single.quickestPeer()
	batchPeer, batch := c.batch.quickestPeer()
	crowd := single
	if c.otherCrowd != nil {
		crowd = median(c.otherCrowd)
	}
	peers := singlePeer
	if batchPeer != singlePeer {
		peers += "; " + batchPeer
	}
	return slices.Concat(
		against(c.single.engram, single), against(c.crowd, crowd), against(c.batch.engram, batch), []string{peers})
}

func (c comparison) printPeers() {
	for _, name := range slices.Sorted(maps.Keys(c.single.peers)) {
		fmt.Fprintf(os.Stderr, "%s: %s alone, %s in a batch\n",
			name, harness.Duration(median(c.single.peers[name])), harness.Duration(median(c.batch.peers[name])))
	}
}
