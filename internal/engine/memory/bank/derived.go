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

// derived is something that a segment can do without, which is built when a
// search needs it and the budget has room.
type derived[T any] struct {
	building sync.Mutex
	needed   int64 // by the last build, so that one that will not fit is not repeated
	ready    atomic.Pointer[built[T]]
}

type built[T any] struct {
	value    *T
	giveBack func() // its memory, once
}

// peek returns the thing if it has been built, or else nil.
func (d *derived[T]) peek() *T {
	if b := d.ready.Load(); b != nil {
		return b.value
	}
	return nil
}

// get returns the thing, or nil if the budget lacks the least that it could take.
// Build returns the thing, or nil if it gives up, and its true size if it knows that.
func (d *derived[T]) get(s *segment, budget Budget, least int64, build func() (*T, int64)) *T {
	if value := d.peek(); value != nil {
		return value
	}
	d.building.Lock()
	defer d.building.Unlock()
	least = max(least, d.needed)
	if value := d.peek(); value != nil || !budget.Take(least) {
		return value
	}
	value, bytes := build()
	d.needed = bytes
	budget.Give(least)
	if value != nil && budget.Take(bytes) {
		giveBack := sync.OnceFunc(func() { budget.Give(bytes) })
		// A search of an old snapshot can build on a segment that its bank has let go.
		runtime.AddCleanup(s, func(giveBack func()) { giveBack() }, giveBack)
		d.ready.Store(&built[T]{value: value, giveBack: giveBack})
	}
	return value
}

func (d *derived[T]) drop() {
	if b := d.ready.Swap(nil); b != nil {
		b.giveBack()
	}
}
