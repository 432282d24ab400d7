package bank

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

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
