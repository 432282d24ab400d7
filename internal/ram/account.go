package ram

import (
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/engram/engram/internal/fault"
)

// A hold must leave spareFactor times its own size free, up to one part in
// headroomParts of the account. So big work can never crowd out smaller work.
const (
	spareFactor   = 32
	headroomParts = 16

	smallHold = 64 << 10 // the most that a small request takes
)

var errBusy = fault.New(fault.Overloaded, "the server's memory is taken by other requests; try again")

// Account is the memory that stored data and all holds share. It is safe for
// concurrent use. A nil Account grants everything.
type Account struct {
	capacity int64
	held     atomic.Int64
	small    atomic.Int64 // the part of held that holds have up to smallHold
	stored   func() int64
	heap     *heap // nil unless the account is the whole process's

	mu     sync.Mutex
	caches []func()
}

// NewAccount returns an account of capacity bytes.
func NewAccount(capacity int64) *Account {
	return &Account{capacity: capacity, stored: func() int64 { return 0 }}
}

// Capacity returns the bytes that the account has in all, or 0 for no limit.
func (a *Account) Capacity() int64 {
	if a == nil {
		return 0
	}
	return a.capacity
}

// Held returns the bytes in all holds.
func (a *Account) Held() int64 {
	if a == nil {
		return 0
	}
	return a.held.Load()
}

// CountStored tells the account how to learn the size of the stored data. Call
// it before the first reservation. The function must be quick.
func (a *Account) CountStored(bytes func() int64) {
	if a != nil {
		a.stored = bytes
	}
}

// OnShortage registers a cache's function to empty itself. The account calls it
// before refusing a reservation, on that reservation's goroutine, so the cache
// must not call [Hold.Grow] under a lock that drop takes.
func (a *Account) OnShortage(drop func()) {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.caches = append(a.caches, drop)
}

// spare returns how much a hold of this size must leave free. A lasting hold must leave
// more than any other, so requests fit where streams do not.
func (a *Account) spare(size int64, lasting bool) int64 {
	spare := a.capacity / headroomParts
	switch {
	case lasting:
		return spare + spare/2
	case size < spare/spareFactor:
		return size * spareFactor
	}
	return spare
}

// room returns how much all holds may have together, if one of them is to have size bytes.
func (a *Account) room(size int64, lasting bool) int64 {
	return a.capacity - a.stored() - a.spare(size, lasting)
}

// background returns what is allowed for the holds that even a lone request has beside it, such as
// connections. Without it, a request that grows in small steps would run into those before it
// reached its own limit, and would be told to try again for ever.
func (a *Account) background(size int64) int64 { return a.spare(size, false) / 4 }

// check refuses a request that would not fit even if it were the only one.
func (a *Account) check(size int64, lasting bool) error {
	if most := a.room(size, lasting) - a.background(size); size > max(most, smallHold) {
		return errTooLarge(most)
	}
	return nil
}

func errTooLarge(most int64) error {
	return fault.New(fault.TooLarge,
		"the request needs more than the %s of memory that the server's limit leaves it; "+
			"ask for less at a time, or raise --memory-limit", humanize.IBytes(uint64(max(most, 0))))
}

// take lets a hold grow from one size to another, if there is room. Outer is what else its request holds.
func (a *Account) take(from, to, outer int64, lasting bool) error {
	// The account can be overdrawn: by a store that was written under a higher
	// limit, or by an upload that is stored and not yet released. Small requests
	// then still have their headroom.
	if to <= smallHold && a.small.Load()+to-from <= a.capacity/headroomParts/2 {
		a.move(from, to)
		return nil
	}
	if err := a.check(outer+to, lasting); err != nil {
		return err
	}
	for {
		held := a.held.Load()
		if held+to-from > a.room(to, lasting) {
			return errBusy
		}
		if a.held.CompareAndSwap(held, held+to-from) {
			break
		}
	}
	a.small.Add(min(to, smallHold) - min(from, smallHold))
	if a.heap == nil || a.heap.hasRoom(from, to) {
		return nil
	}
	a.move(to, from)
	if others := a.held.Load() - from - outer; others < a.background(to) && a.heap.staysFull() {
		return errTooLarge(outer + from)
	}
	return errBusy
}

// move records that a hold has gone from one size to another.
func (a *Account) move(from, to int64) {
	a.held.Add(to - from)
	a.small.Add(min(to, smallHold) - min(from, smallHold))
}

func (a *Account) dropCaches() {
	a.mu.Lock()
	caches := a.caches
	a.mu.Unlock()
	for _, drop := range caches {
		drop()
	}
}
