package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector makes the garbage allowed between collections follow what a
// collection costs. Go would let it equal the live heap, but codes hold no
// pointers and cost nothing to scan, so that would double their RAM for no gain.
func paceCollector() {
	const leastGarbage, mostPercent = 24 << 20, 400
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}}
	metrics.Read(samples)
	live := samples[0].Value.Uint64()
	scanned := samples[1].Value.Uint64()
	garbage := max(leastGarbage, scanned, live/6)
	debug.SetGCPercent(int(min(mostPercent, 100*garbage/max(1, live))))

	// The next collection finds this object dead, and so calls again.
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
