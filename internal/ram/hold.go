package ram

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"
)

// Hold is what one request, stream or cache has of an account. It is safe for
// concurrent use. A nil Hold grants everything.
type Hold struct {
	account *Account
	outer   *Hold // the request's own, if this one is temporary
	mu      sync.Mutex
	size    int64
	lasting bool
}

// NewHold returns an empty hold, which the caller must release.
func (a *Account) NewHold() *Hold {
	if a == nil {
		return nil
	}
	return &Hold{account: a}
}

// MarkLasting says that the hold may be kept for days, as a stream's is. However
// many such holds there are, they leave room for requests.
func (h *Hold) MarkLasting() {
	if h == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lasting = true
}

// Grow reserves more bytes. It fails with fault.TooLarge if the hold could not
// have them even alone, and with fault.Overloaded if others are in the way.
func (h *Hold) Grow(bytes int64) error {
	if h == nil || bytes <= 0 {
		return nil
	}
	err := h.tryGrow(bytes)
	if errors.Is(err, errBusy) {
		h.account.dropCaches()
		err = h.tryGrow(bytes)
	}
	return err
}

func (h *Hold) tryGrow(bytes int64) error {
	outer := h.outer.total()
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.account.take(h.size, h.size+bytes, outer, h.lasting); err != nil {
		return err
	}
	h.size += bytes
	return nil
}

// total returns the size of the hold and of those that it lies within.
func (h *Hold) total() int64 {
	if h == nil {
		return 0
	}
	outer := h.outer.total()
	h.mu.Lock()
	defer h.mu.Unlock()
	return outer + h.size
}

// Check fails as Grow does if the hold could never have so many more bytes. It
// reserves nothing.
func (h *Hold) Check(bytes int64) error {
	if h == nil {
		return nil
	}
	outer := h.outer.total()
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.account.check(outer+h.size+bytes, h.lasting)
}

// Demand is Grow for work that cannot be refused. It takes the bytes at once, so
// that no other big work starts, and waits while that overdraws the account, or
// until ctx ends.
func (h *Hold) Demand(ctx context.Context, bytes int64) {
	const pollInterval = 10 * time.Millisecond
	if h == nil || h.Grow(bytes) == nil {
		return
	}
	hopeless := h.Check(bytes) != nil
	h.add(bytes)
	for !hopeless && h.account.Held() > h.account.room(0, false) && ctx.Err() == nil {
		time.Sleep(pollInterval)
	}
}

// add changes the hold's size, but not to less than nothing.
func (h *Hold) add(bytes int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	size := max(0, h.size+bytes)
	h.account.move(h.size, size)
	h.size = size
}

// Shrink gives back bytes that are no longer in use, or all that the hold has
// if that is less.
func (h *Hold) Shrink(bytes int64) {
	if h != nil {
		h.add(-bytes)
	}
}

// Release gives back everything. The hold may grow again.
func (h *Hold) Release() { h.Shrink(math.MaxInt64) }

type holdKey struct{}

// NewContext returns a context whose work reserves from hold.
func NewContext(ctx context.Context, hold *Hold) context.Context {
	return context.WithValue(ctx, holdKey{}, hold)
}

// From returns the context's hold, or nil if it has none.
func From(ctx context.Context) *Hold {
	hold, _ := ctx.Value(holdKey{}).(*Hold)
	return hold
}

// Reserve adds bytes to the context's hold, until its request ends.
func Reserve(ctx context.Context, bytes int64) error { return From(ctx).Grow(bytes) }

// Temporary returns a context whose reservations are all given back by release, before its request ends.
func Temporary(ctx context.Context) (_ context.Context, release func()) {
	var hold *Hold
	if outer := From(ctx); outer != nil {
		hold = &Hold{account: outer.account, outer: outer}
	}
	return NewContext(ctx, hold), hold.Release
}

// Part is the share of a hold that covers one buffer or structure whose size
// changes. It is not safe for concurrent use.
type Part struct {
	hold *Hold
	size int64
}

// NewPart returns an empty part of the context's hold.
func NewPart(ctx context.Context) *Part { return &Part{hold: From(ctx)} }

// Resize makes the part cover size bytes. Only growing can fail.
func (p *Part) Resize(size int64) error {
	if size < p.size {
		p.hold.Shrink(p.size - size)
	} else if err := p.hold.Grow(size - p.size); err != nil {
		return err
	}
	p.size = size
	return nil
}

// Release gives the part back before its request ends.
func (p *Part) Release() {
	p.hold.Shrink(p.size)
	p.size = 0
}
