package memory

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
)

// liveHeap collects once, which leaves in the pools what was last put there.
func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// In tight clusters the quantised codes cannot tell the best from the rest.
func TestASearchAmongDoubtfulCodesReservesWhatItHolds(t *testing.T) {
	const count, clusters, scratchPerCore = 8000, 4, 1 << 20
	codes := drawCodes(count, 16, rand.New(rand.NewPCG(1, 1)).NormFloat64)
	for i := clusters; i < count; i++ {
		codes[i] = mix([][]float64{codes[i%clusters], codes[i]}, 1, 0.01)
	}
	f := newFixture(t, pattern.Analogue, codes)
	probes := make([]pattern.Probe, 512)
	for i := range probes {
		probes[i] = f.probe(codes[i])
	}
	r := f.recaller(`{}`)

	runtime.GC()
	before := liveHeap()
	if _, err := search.Search(t.Context(), r.codes, probes, r.query(nil)); err != nil {
		t.Fatal(err)
	}
	held := liveHeap() - before
	reserved := r.workingBytes(probes)
	if held > reserved+scratchPerCore*int64(runtime.GOMAXPROCS(0)) {
		t.Errorf("the search held %d bytes, and reserved %d", held, reserved)
	}
	runtime.KeepAlive(f)
}
