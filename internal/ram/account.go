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
)

var errBusy = fault.New(fault.Overloaded, "the server's memory is taken by other requests; try again")

// Account is the memory that stored data and all holds share. It is safe for
// concurrent use. A nil Account grants everything.
type Account struct {
	capacity int64
	held     atomic.Int64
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

// room returns how much all holds may have together, if one of them is to have
// size bytes. Small requests keep their headroom even when a store that was
// written under a higher limit overflows the account.
func (a *Account) room(size int64) int64 {
	headroom := a.capacity / headroomParts
	spare := headroom
	if size < headroom/spareFactor {
		spare = size * spareFactor
	}
	return max(a.capacity-a.stored(), headroom) - spare
}

// check refuses a hold that would not fit even if it were the only one.
func (a *Account) check(size int64) error {
	if room := a.room(size); size > room {
		return fault.New(fault.TooLarge,
			"the request needs at least %s of memory, and the server's limit leaves it %s; ask for less at a time, or raise --memory-limit",
			humanize.IBytes(uint64(size)), humanize.IBytes(uint64(max(room, 0))))
	}
	return nil
}

// take grants more bytes to a hold that will then have size bytes.
func (a *Account) take(more, size int64) error {
	if err := a.check(size); err != nil {
		return err
	}
	if a.tryTake(more, size) {
		return nil
	}
	a.dropCaches()
	if a.tryTake(more, size) {
		return nil
	}
	return errBusy
}

func (a *Account) tryTake(more, size int64) bool {
	for {
		held := a.held.Load()
		if held+more > a.room(size) {
			return false
		}
		if a.held.CompareAndSwap(held, held+more) {
			break
		}
	}
	if a.heap != nil && !a.heap.hasRoom(more, size) {
		a.held.Add(-more)
		return false
	}
	return true
}

func (a *Account) dropCaches() {
	a.mu.Lock()
	caches := a.caches
	a.mu.Unlock()
	for _, drop := range caches {
		drop()
	}
}
