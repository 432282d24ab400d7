package bank

import (
	"iter"
	"math/bits"
	"runtime"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// A batch grows a page at a time, so that it never copies what it holds.
const (
	maxPageCodes        = 1024
	maxPagePatternBytes = 1 << 20
)

// readAhead is how many codes are fetched together when their order is not that in memory.
const readAhead = 64

// Batch gathers the codes of one write. Its ids are distinct.
type Batch struct {
	shape     pattern.Shape
	pages     []table
	pageShift int
	tally     tally
	seen      *idSet     // nil while the ids have come in ascending order
	segments  []*segment // in place of pages and seen, once packed
}

// NewBatch returns an empty batch for a network of this shape.
func NewBatch(shape pattern.Shape) *Batch {
	pageCodes := min(maxPageCodes, max(1, maxPagePatternBytes/max(1, patternBytes(shape))))
	return &Batch{shape: shape, pageShift: bits.Len(uint(pageCodes)) - 1}
}

// Add copies a code into the batch. A repeat of an earlier code is dropped,
// and an earlier id with other content is refused.
func (b *Batch) Add(c Code) error {
	if b.segments != nil {
		panic("bank: Add to a batch that is packed")
	}
	if err := c.validate(b.shape); err != nil {
		return err
	}
	if b.Len() == limits.Codes {
		return fault.New(fault.TooLarge, "a network holds at most %d codes", limits.Codes)
	}
	if earlier, repeated := b.note(c.ID); repeated {
		var first Code
		if b.read(&first, earlier); !first.sameContent(&c) {
			return fault.Invalidf("id %q is given twice, with different content", c.ID)
		}
		return nil
	}
	if b.Len() == len(b.pages)<<b.pageShift {
		b.addPage()
	}
	b.pages[len(b.pages)-1].append(&c)
	b.tally = b.tally.plus(tally{1, len(c.ID), len(c.Output), len(c.Metadata)})
	return nil
}

// Shape returns the shape of the codes.
func (b *Batch) Shape() pattern.Shape { return b.shape }

// Len returns the number of codes.
func (b *Batch) Len() int { return b.tally.codes }

// Bytes estimates what the batch adds to [Snapshot.Bytes] if its ids are new.
func (b *Batch) Bytes() int64 { return footprint(b.shape, b.tally) }

// TextBytes returns the total length of the codes' ids, outputs and metadata.
func (b *Batch) TextBytes() int64 { return b.tally.textBytes() }

// Pack does the bulk of [Bank.Upsert]'s work, for a caller who would rather do
// that before taking a lock. Nothing may be added afterwards.
func (b *Batch) Pack() {
	if b.segments == nil {
		ascending := b.seen == nil
		b.seen = nil // before the sort needs its memory
		b.segments = pack(b.shape, b.sorted(ascending), b.tally)
		b.pages = nil
	}
}

// All yields the codes: in order of id if the batch is packed, and otherwise
// in the order in which they were added.
func (b *Batch) All() iter.Seq[Code] {
	if b.segments != nil {
		return (&Snapshot{parts: newParts(b.segments)}).All()
	}
	return func(yield func(Code) bool) {
		var c Code
		for i := range b.Len() {
			if b.read(&c, i); !yield(c) {
				return
			}
		}
	}
}

// sorted returns the codes in order of id. Each lasts until the next.
func (b *Batch) sorted(already bool) iter.Seq[*Code] {
	number := func(rank int) int { return rank }
	if !already {
		order := sortTexts(b.Len(), b.id)
		number = func(rank int) int { return int(order[rank]) }
	}
	return func(yield func(*Code) bool) {
		codes := make([]Code, min(b.Len(), readAhead))
		for first := 0; first < b.Len(); first += len(codes) {
			codes = codes[:min(len(codes), b.Len()-first)]
			for i := range codes {
				b.read(&codes[i], number(first+i))
			}
			fetch(codes)
			for i := range codes {
				if !yield(&codes[i]) {
					return
				}
			}
		}
	}
}

// fetch brings scattered codes into the cache. The loop is so short that the
// misses overlap, which they would not if each code were copied in turn.
func fetch(codes []Code) {
	var sum uint64
	for i := range codes {
		c := &codes[i]
		if sum += uint64(c.ID[0]); c.Bits != nil {
			sum += c.Bits[0]
		}
	}
	runtime.KeepAlive(sum)
}

// addPage expects the next page to be like the last, give or take longer ids.
func (b *Batch) addPage() {
	var room tally
	if len(b.pages) > 0 {
		room = b.pages[len(b.pages)-1].tally()
		room.idBytes += room.idBytes / 32
	}
	b.pages = append(b.pages, newTable(b.shape, room, room.codes))
}

func (b *Batch) locate(i int) (*table, int) {
	return &b.pages[i>>b.pageShift], i & (1<<b.pageShift - 1)
}

func (b *Batch) read(c *Code, i int) {
	page, i := b.locate(i)
	page.read(c, i)
}

func (b *Batch) id(i int) string {
	page, i := b.locate(i)
	return page.ids.text(i)
}

// note records the next code's id, unless an earlier code has it.
func (b *Batch) note(id string) (earlier int, repeated bool) {
	n := b.Len()
	if b.seen == nil {
		if n == 0 || b.id(n-1) < id {
			return 0, false
		}
		b.seen = &idSet{id: b.id}
		for i := range n {
			b.seen.insert(b.id(i), i)
		}
	}
	return b.seen.insert(id, n)
}
