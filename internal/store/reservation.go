package store

import (
	"context"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Reservation is the share of the memory budget that one upload holds while it
// is decoded and committed. It is not safe for concurrent use.
type Reservation struct {
	store  *Store
	held   int64
	memory *ram.Hold
}

// ReserveFor returns an empty Reservation for the request of ctx, which the caller must release.
func (s *Store) ReserveFor(ctx context.Context) *Reservation {
	ctx, _ = ram.Temporary(ctx) // Release gives it back
	return &Reservation{store: s, memory: ram.From(ctx)}
}

// Grow raises the reservation to total bytes. It refuses with fault.NoSpace, or
// with fault.Overloaded if only other requests are in the way.
func (r *Reservation) Grow(total int64) error {
	more := total - r.held
	if more <= 0 {
		return nil
	}
	st := r.store.state.Load()
	half := st.budget.limit / 2
	room := half + min(half, max(st.budget.limit-st.ram.Load(), 0))
	all := st.budget.uploads.Add(more)
	if all > room {
		st.budget.uploads.Add(-more)
		return fault.New(fault.NoSpace,
			"the upload needs more than the %s of memory that the budget of %s has for it; "+
				"send less at a time, delete something or raise --memory-budget",
			byteCount(max(room-(all-total), 0)), byteCount(st.budget.limit))
	}
	st.makeRoom(0)
	if err := r.memory.Grow(more); err != nil {
		st.budget.uploads.Add(-more)
		if fault.KindOf(err) == fault.TooLarge {
			return fault.New(fault.NoSpace, "%v", err)
		}
		return err
	}
	r.held = total
	return nil
}

// Release gives back all that the reservation holds.
func (r *Reservation) Release() {
	r.store.budget.uploads.Add(-r.held)
	r.held = 0
	r.memory.Release()
}
