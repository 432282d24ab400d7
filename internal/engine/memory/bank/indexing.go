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
	scannedBitCost = 0.0003 // for each probe of a scan
	fetchedBitCost = 0.0014 // for all of them together
	bucketCost     = 15
	entryCost      = 0.3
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

// scanCost estimates what a scan of so many positions costs each of so many probes.
func (g *geometry) scanCost(positions, probes int) float64 {
	return (scannedBitCost + fetchedBitCost/float64(probes)) * float64(g.codes) * float64(positions)
}

func (g *geometry) buildCost() float64 { return buildCost * float64(g.codes) * float64(g.chunks) }

// lookupCost estimates what a lookup among random codes costs. It is infinite
// for a radius that the index cannot serve.
func (g *geometry) lookupCost(radius int) float64 {
	if g.chunks < 2 || radius < 0 || radius >= maxQuota*g.chunks {
		return math.Inf(1)
	}
	// The chunks that have more than so many errors in their quota each open
	// the buckets at that distance.
	var buckets float64
	keys := 1.0
	for errors := 0; errors*g.chunks <= radius; errors++ {
		buckets += keys * float64(min(g.chunks, radius+1-errors*g.chunks))
		keys *= float64(g.keyBits-errors) / float64(errors+1)
	}
	return buckets * (bucketCost + entryCost*float64(g.codes>>g.keyBits))
}

// saving estimates how much less than a scan the tasks would cost with the
// segment's index.
func (s *segment) saving(tasks []*task) float64 {
	if s.shape.Kind == pattern.Analogue || s.count < minIndexedCodes {
		return 0
	}
	g := geometryOf(s)
	scan, total := g.scanCost(g.length, len(tasks)), 0.0
	for _, t := range tasks {
		total += max(0, scan-g.lookupCost(t.radius()))
	}
	return total
}

// radius returns the distance that the bounds allow, over every position.
func (t *task) radius() int {
	q, length := t.query, t.codes.shape.Length
	switch {
	case t.probe.Known == nil && q.MaxDistance != nil:
		return *q.MaxDistance
	case isPlain(t.probe) && q.MinCorrelation != nil:
		return int(math.Ceil(float64(length) * (1 - clampCosine(*q.MinCorrelation)) / 2))
	}
	return length
}

// indexesFor returns the indexes that serve the tasks. Tasks that are reason
// enough for an index by themselves wait for it.
func (s *Snapshot) indexesFor(ctx context.Context, tasks []*task) map[*segment]*index {
	var indexes map[*segment]*index
	for _, p := range s.parts {
		saving := p.saving(tasks)
		if saving == 0 {
			continue
		}
		if built := p.index.note(p.segment, saving, s.shared.budget); built != nil {
			select {
			case <-built:
			case <-ctx.Done():
			}
		}
		if x := p.index.ready.Load(); x != nil {
			if indexes == nil {
				indexes = map[*segment]*index{}
			}
			indexes[p.segment] = x
		}
	}
	return indexes
}

// noteSavings counts tasks that have been scanned towards building the indexes.
func (s *Snapshot) noteSavings(tasks []*task) {
	for _, p := range s.parts {
		if saving := p.saving(tasks); saving > 0 {
			p.index.note(p.segment, saving, s.shared.budget)
		}
	}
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

// note records what the index would save, if it is not ready. If that alone is
// reason enough for it, note returns a channel that is closed when the build ends.
func (l *lazyIndex) note(s *segment, saving float64, budget Budget) <-chan struct{} {
	if l.ready.Load() != nil {
		return nil
	}
	g := geometryOf(s)
	enough := buildEagerness * g.buildCost()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.missed += saving
	if l.build == nil && l.missed >= enough {
		l.missed = 0
		l.start(s, g, budget)
	}
	if l.build == nil || saving < enough {
		return nil
	}
	return l.build.done
}

// start builds the index if the budget allows, with long tests if they help and it allows those too.
func (l *lazyIndex) start(s *segment, g geometry, budget Budget) {
	if !budget.Take(g.bytes()) {
		return
	}
	long := g.forCrowds()
	if g.chunks >= 3 && g.crowded(s) && budget.Take(long.bytes()-g.bytes()) {
		g = long
	}
	bytes := g.bytes()
	b := &build{done: make(chan struct{}), giveBack: sync.OnceFunc(func() { budget.Give(bytes) })}
	l.build = b
	// A search of an old snapshot can index a segment that its bank has let go.
	runtime.AddCleanup(s, func(giveBack func()) { giveBack() }, b.giveBack)
	go func() {
		defer close(b.done)
		oneBuild.Lock()
		defer oneBuild.Unlock()
		if l.publish(b, nil) {
			l.publish(b, newIndex(s, g))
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
