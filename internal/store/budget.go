package store

import (
	"runtime/debug"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// budget bounds the RAM that data takes. Stored resources may fill it. Indexes
// get what the resources leave. Uploads get that too, and up to half as much again
// beyond it, so that what fills the budget can still be replaced.
type budget struct {
	limit   int64
	memory  *ram.Account
	uploads atomic.Int64
	indexes atomic.Int64
	stored  func() int64 // the RAM of the resources being served
}

func (b *budget) used() int64 { return b.stored() + b.indexes.Load() + b.uploads.Load() }

// Take grants an index the room that it asks for, if that is free.
func (b *budget) Take(bytes int64) bool {
	// Requests may be using what the budget has left. Once it is in b.indexes
	// the room counts as stored, and needs no hold.
	hold := b.memory.NewHold()
	defer hold.Release()
	if bytes > b.limit-b.used() {
		return false
	}
	if err := hold.Grow(bytes); err != nil {
		return false
	}
	b.indexes.Add(bytes)
	if b.used() > b.limit {
		b.Give(bytes)
		return false
	}
	return true
}

// Give takes back an index's room.
func (b *budget) Give(bytes int64) { b.indexes.Add(-bytes) }

// makeRoom drops the indexes if they stand in the way of something that is
// about to grow. They are only a cache, and come back if they fit.
func (st *state) makeRoom(growth int64) {
	if b := st.budget; b.indexes.Load() > 0 && growth > b.limit-b.used() {
		for _, r := range st.all() {
			release(r)
		}
	}
}

func (st *state) fits(growth int64) bool { return growth <= st.budget.limit-st.ram.Load() }

// admit decides whether the resources may grow, beyond what other writes have
// been promised. Uploads are left out, since the write is one of them.
func (st *state) admit(growth, promised int64) error {
	if growth <= 0 {
		return nil
	}
	free := st.budget.limit - st.ram.Load() - promised
	if growth > free {
		return fault.New(fault.NoSpace,
			"the write needs %s of memory, and %s of the budget of %s is free; "+
				"delete something or raise --memory-budget",
			byteCount(growth), byteCount(max(free, 0)), byteCount(st.budget.limit))
	}
	st.makeRoom(growth)
	return nil
}

// returnMemory hands garbage back to the operating system after a big change,
// until Close. The collector would let it grow to the size of the data, and
// then take minutes to return it.
func (s *Store) returnMemory() {
	const worthwhile = 16 << 20
	for s.sleep(upkeepInterval) {
		st := s.state.Load()
		if churn := st.churn.Load(); churn > max(worthwhile, st.ram.Load()/4) && s.budget.uploads.Load() == 0 {
			st.churn.Add(-churn)
			debug.FreeOSMemory()
		}
	}
}

func byteCount(n int64) string { return humanize.IBytes(uint64(n)) }
