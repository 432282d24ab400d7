package bank

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

const (
	// Segments are merged until each weighs this many times all lighter ones.
	mergeRatio = 3
	// A segment is rewritten once more than one part in this many is dead.
	deadRatio = 4
)

// Bank holds one network's codes. Upsert, Delete and Tidy need one caller at a time;
// the other methods may be called at any time.
type Bank struct {
	current atomic.Pointer[Snapshot]
}

// New returns an empty bank, whose indexes take their memory from budget. A
// nil budget has no limit.
func New(shape pattern.Shape, budget Budget) *Bank {
	if budget == nil {
		budget = unlimited{}
	}
	b := &Bank{}
	b.current.Store(&Snapshot{shape: shape, shared: &shared{budget: budget}})
	return b
}

// Snapshot returns the codes as the last write left them.
func (b *Bank) Snapshot() *Snapshot { return b.current.Load() }

// Upsert stores a batch's codes in place of any that have the same ids. The
// batch must have the bank's shape, and is left packed.
func (b *Bank) Upsert(batch *Batch) (created, replaced int) {
	w := newWrite(b.Snapshot())
	if batch.shape != w.before.shape {
		panic("bank: the batch was made for another shape")
	}
	batch.Pack()
	for _, s := range batch.segments {
		w.removeAll(s)
	}
	w.parts = append(w.parts, newParts(batch.segments, w.before.shared.budget)...)
	b.current.Store(w.finish())
	return batch.Len() - w.removed, w.removed
}

// Delete removes the codes with these ids, and returns how many there were.
func (b *Bank) Delete(ids []string) int {
	w := newWrite(b.Snapshot())
	for _, id := range ids {
		w.remove(id)
	}
	if w.removed > 0 {
		b.current.Store(w.finish())
	}
	return w.removed
}

// Tidy does the next step of the rewriting that a big write has left, and
// reports whether there was any. A step copies about one segment, whose old
// copy is garbage as soon as no reader has the snapshot before.
func (b *Bank) Tidy() bool {
	untidy := b.Snapshot().untidy
	if untidy {
		b.current.Store(newWrite(b.Snapshot()).finish())
	}
	return untidy
}

// DropIndexes gives the indexes' memory back to the budget. Searches build
// them again if that still pays and the budget allows.
func (b *Bank) DropIndexes() {
	for _, p := range b.Snapshot().parts {
		p.dropDerived()
	}
}

// write makes the next snapshot, sharing all that it can with the one before.
type write struct {
	before  *Snapshot
	parts   []Part // those of before, in the same order, and then new ones
	removed int
}

func newWrite(before *Snapshot) *write {
	return &write{before: before, parts: slices.Clone(before.parts)}
}

func (w *write) remove(id string) {
	if which, position, ok := lookUp(w.parts[:len(w.before.parts)], id, 0); ok {
		w.parts[which].remove(position, &w.before.parts[which])
		w.removed++
	}
}

// removeAll removes the codes that have the ids of a new segment. It takes the old
// parts one at a time, so that each one's Bloom filter stays in the cache, and
// tries only the ids that lie between a part's first and last.
func (w *write) removeAll(of *Segment) {
	var hashes []uint64
	for which := range w.before.parts {
		old := &w.before.parts[which]
		from := of.rank(old.ids.text(0))
		to := min(of.rank(old.ids.text(old.count-1))+1, of.count)
		if from < to && hashes == nil {
			hashes = of.hashes()
		}
		for i := from; i < to; i++ {
			if !old.bloom.mayHave(hashes[i]) {
				continue
			}
			if position, ok := old.find(of.ids.text(i)); ok && w.parts[which].Has(position) {
				w.parts[which].remove(position, old)
				w.removed++
			}
		}
	}
}

// finish merges light segments and rewrites those with many dead codes. A
// code is copied a bounded number of times, and only a few segments are light.
func (w *write) finish() *Snapshot {
	next := &Snapshot{shape: w.before.shape, shared: w.before.shared}
	weight := func(t extent) int64 { return t.weight(next.shape) }
	slices.SortFunc(w.parts, func(a, b Part) int {
		return cmp.Compare(weight(a.liveExtent()), weight(b.liveExtent()))
	})
	var copied int64
	for rest := w.parts; len(rest) > 0; {
		n := 1
		total := rest[0].liveExtent()
		for ; n < len(rest); n++ {
			more := rest[n].liveExtent()
			if weight(more) >= mergeRatio*weight(total) || segmentsFor(next.shape, total.plus(more)) > 1 {
				break
			}
			total = total.plus(more)
		}
		switch {
		case n == 1 && deadRatio*weight(rest[0].dead) <= weight(rest[0].extent()):
			next.parts = append(next.parts, rest[0])
		case copied > 0 && copied+weight(total) > maxSegmentWeight:
			next.parts = append(next.parts, rest[:n]...)
			next.untidy = true
		default:
			next.parts = append(next.parts, rewrite(next.shape, rest[:n], total)...)
			copied += weight(total)
		}
		next.count += total.codes
		rest = rest[n:]
	}
	slices.Reverse(next.parts) // a search does best to meet the most codes first
	return next
}

func rewrite(shape pattern.Shape, old []Part, live extent) []Part {
	parts := newParts(pack(shape, inOrder(old, ""), live), old[0].budget)
	for _, p := range old {
		p.dropDerived()
	}
	return parts
}
