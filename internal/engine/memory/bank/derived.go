package bank

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Budget grants the memory of indexes and the like. Any goroutine may call it.
type Budget interface {
	// Take reserves bytes, or reports that they cannot be spared.
	Take(bytes int64) bool
	// Give returns bytes that were taken.
	Give(bytes int64)
}

type unlimited struct{}

func (unlimited) Take(int64) bool { return true }
func (unlimited) Give(int64)      {}

// Derived is something that a segment can do without, such as an index. It is built
// when it is needed and the budget has room, and dropped when the room is wanted.
type Derived[T any] struct {
	building sync.Mutex
	needed   int64 // by the last build, so that one that will not fit is not repeated
	ready    atomic.Pointer[built[T]]

	earning sync.Mutex
	earned  float64
	queued  bool // for a build in the background
}

type built[T any] struct {
	value    *T
	giveBack func() // its memory, once
}

// DerivedOf returns a segment's one Derived of a type.
func DerivedOf[T any](s *Segment) *Derived[T] { return valueOf[Derived[T]](&s.derived) }

// Peek returns the thing if it has been built, or else nil.
func (d *Derived[T]) Peek() *T {
	if b := d.ready.Load(); b != nil {
		return b.value
	}
	return nil
}

// Get returns the thing, or nil if the budget lacks the least that it could take.
// Build returns the thing, or nil if it gives up, and its true size if it knows that.
func (d *Derived[T]) Get(p *Part, least int64, build func() (*T, int64)) *T {
	if value := d.Peek(); value != nil {
		return value
	}
	d.building.Lock()
	defer d.building.Unlock()
	budget := p.budget
	least = max(least, d.needed)
	if value := d.Peek(); value != nil || !budget.Take(least) {
		return value
	}
	value, bytes := build()
	d.needed = bytes
	budget.Give(least)
	if value != nil && budget.Take(bytes) {
		giveBack := sync.OnceFunc(func() { budget.Give(bytes) })
		// A search of an old snapshot can build on a segment that its bank has let go.
		runtime.AddCleanup(p.Segment, func(giveBack func()) { giveBack() }, giveBack)
		d.ready.Store(&built[T]{value: value, giveBack: giveBack})
	}
	return value
}

// oneBuild keeps the builds of many segments from crowding out the searches.
var oneBuild sync.Mutex

// Earn notes a share of the evidence that the thing is worth building. Once the
// shares come to 1, build runs in the background. Nobody waits for it.
func (d *Derived[T]) Earn(share float64, build func()) {
	d.earning.Lock()
	defer d.earning.Unlock()
	d.earned += share
	if d.earned < 1 || d.queued {
		return
	}
	d.queued = true
	go func() {
		oneBuild.Lock()
		defer oneBuild.Unlock()
		if d.isQueued() {
			build()
			d.forgetEarnings()
		}
	}()
}

func (d *Derived[T]) isQueued() bool {
	d.earning.Lock()
	defer d.earning.Unlock()
	return d.queued
}

func (d *Derived[T]) forgetEarnings() {
	d.earning.Lock()
	defer d.earning.Unlock()
	d.earned = 0
	d.queued = false
}

func (d *Derived[T]) drop() {
	d.forgetEarnings()
	if b := d.ready.Swap(nil); b != nil {
		b.giveBack()
	}
}

// dropDerived gives back the memory of all that has been built for the segment.
func (s *Segment) dropDerived() {
	s.postings.drop()
	s.allRows.drop()
	for _, derived := range s.derived.Range {
		derived.(interface{ drop() }).drop()
	}
}
