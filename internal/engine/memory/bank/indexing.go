package bank

import (
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Budget grants the memory of indexes. Any goroutine may call it.
type Budget interface {
	// Take reserves bytes, or reports that they cannot be spared.
	Take(bytes int64) bool
	// Give returns bytes that were taken.
	Give(bytes int64)
}

type unlimited struct{}

func (unlimited) Take(int64) bool { return true }
func (unlimited) Give(int64)      {}

// Rough costs in nanoseconds. Only their ratios matter.
const (
	scannedBitCost = 0.0005
	bucketCost     = 15
	entryCost      = 0.4
	candidateCost  = 10
	buildCost      = 5 // for each code in each table
)

const (
	minIndexedCodes = 1 << 15
	maxQuota        = 4 // beyond it the buckets are too many
	// An index is built once it would have saved this share of its cost: a few
	// such searches are a sure sign of more.
	buildEagerness = 1.0 / 8
)

func (g *geometry) scanCost() float64  { return scannedBitCost * float64(g.codes) * float64(g.length) }
func (g *geometry) buildCost() float64 { return buildCost * float64(g.codes) * float64(g.chunks) }

// saving estimates how much less than a scan a lookup among random codes costs.
func (g *geometry) saving(radius int) float64 {
	if g.chunks < 2 || radius < 0 || radius >= maxQuota*g.chunks {
		return 0
	}
	// The chunks that have more than so many errors in their quota each open
	// the buckets at that distance.
	var buckets float64
	keys := 1.0
	for errors := 0; errors*g.chunks <= radius; errors++ {
		buckets += keys * float64(min(g.chunks, radius+1-errors*g.chunks))
		keys *= float64(g.keyBits-errors) / float64(errors+1)
	}
	return g.scanCost() - buckets*(bucketCost+entryCost*float64(g.codes>>g.keyBits))
}

// indexesFor returns each part's index, where there is one that serves q.
func (s *Snapshot) indexesFor(ctx context.Context, probes []pattern.Probe, q Query) []*index {
	if s.shape.Kind == pattern.Analogue || q.MaxDistance == nil && q.MinCorrelation == nil {
		return nil
	}
	radius, served := radiusOf(probes, q, s.shape.Length)
	var indexes []*index
	for i, p := range s.parts {
		if p.count < minIndexedCodes {
			continue
		}
		g := geometryOf(p.segment)
		if saving := g.saving(radius) * float64(served); saving > 0 {
			if indexes == nil {
				indexes = make([]*index, len(s.parts))
			}
			indexes[i] = p.index.get(ctx, p.segment, saving, s.shared.budget)
		}
	}
	return indexes
}

// radiusOf returns the distance that a query's bounds allow, and how many of
// the probes are held to it at every position.
func radiusOf(probes []pattern.Probe, q Query, length int) (radius, served int) {
	radius = length
	if q.MaxDistance != nil {
		radius = *q.MaxDistance
	} else if q.MinCorrelation != nil {
		radius = int(math.Ceil(float64(length) * (1 - clampCosine(*q.MinCorrelation)) / 2))
	}
	for _, probe := range probes {
		if probe.Known == nil && (probe.Values == nil || q.MaxDistance != nil) {
			served++
		}
	}
	return radius, served
}

// lazyIndex builds a segment's index in the background, once searches have
// shown that it pays.
type lazyIndex struct {
	ready atomic.Pointer[index]

	mu     sync.Mutex
	missed float64 // what the index would have saved so far
	build  *build  // under way or done
}

type build struct {
	done     chan struct{}
	giveBack func() // the memory, once
}

// oneBuild keeps the builds of many segments from crowding out the searches.
var oneBuild sync.Mutex

// get returns the index if it is ready, and otherwise notes what it would
// save. A batch that is reason enough by itself waits for the build.
func (l *lazyIndex) get(ctx context.Context, s *segment, saving float64, budget Budget) *index {
	if x := l.ready.Load(); x != nil {
		return x
	}
	g := geometryOf(s)
	enough := buildEagerness * g.buildCost()
	l.mu.Lock()
	l.missed += saving
	if l.build == nil && l.missed >= enough {
		l.missed = 0
		l.start(s, g.bytes(), budget)
	}
	b := l.build
	l.mu.Unlock()
	if b != nil && saving >= enough {
		select {
		case <-b.done:
		case <-ctx.Done():
		}
	}
	return l.ready.Load()
}

func (l *lazyIndex) start(s *segment, bytes int64, budget Budget) {
	if !budget.Take(bytes) {
		return
	}
	b := &build{done: make(chan struct{}), giveBack: sync.OnceFunc(func() { budget.Give(bytes) })}
	l.build = b
	// A search of an old snapshot can index a segment that its bank has let go.
	runtime.AddCleanup(s, func(giveBack func()) { giveBack() }, b.giveBack)
	go func() {
		defer close(b.done)
		oneBuild.Lock()
		defer oneBuild.Unlock()
		if l.publish(b, nil) {
			l.publish(b, newIndex(s))
		}
	}()
}

// publish makes x the index, unless its build has been dropped.
func (l *lazyIndex) publish(b *build, x *index) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.build == b {
		l.ready.Store(x)
	}
	return l.build == b
}

func (l *lazyIndex) drop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.build != nil {
		l.build.giveBack()
	}
	l.build = nil
	l.missed = 0
	l.ready.Store(nil)
}
