package bank

import (
	"iter"
	"math/bits"
	"runtime"
	"sort"

	"github.com/engram/engram/internal/engine/memory/flat"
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

// Batch gathers the codes of one write. Its ids are distinct. It packs them a
// segment's worth at a time, so it never holds more than that twice.
type Batch struct {
	shape  pattern.Shape
	extent extent
	seen   *idSet // nil while the ids have come in ascending order
	packed bool

	segments []*Segment
	runs     []run // one for each segment, until the batch is packed

	// The codes that are in no segment yet.
	pages     []table
	pageShift int
	paged     extent
}

// run says where the codes that were added from first on lie in their segment.
type run struct {
	first     int
	positions []uint32 // nil if they came in order
}

// NewBatch returns an empty batch for a network of this shape.
func NewBatch(shape pattern.Shape) *Batch {
	pageCodes := min(maxPageCodes, max(1, maxPagePatternBytes/max(1, patternBytes(shape))))
	return &Batch{shape: shape, pageShift: bits.Len(uint(pageCodes)) - 1}
}

// Add copies a code into the batch. A repeat of an earlier code is dropped,
// and an earlier id with other content is refused.
func (b *Batch) Add(c Code) error {
	if b.packed {
		panic("bank: Add to a batch that is packed")
	}
	if err := c.validate(b.shape); err != nil {
		return err
	}
	if b.Len() == limits.Codes {
		return fault.New(fault.TooLarge, "a network holds at most %d codes", limits.Codes)
	}
	if earlier, repeated := b.note(c.ID); repeated {
		if first := b.code(earlier); !first.sameContent(&c) {
			return fault.Invalidf("id %q is given twice, with different content", c.ID)
		}
		return nil
	}
	added := extent{1, flat.Bit(!FitFloat32(c.Values)), len(c.ID), len(c.Output), len(c.Metadata)}
	if segmentsFor(b.shape, b.paged.plus(added)) > 1 {
		b.packPages()
	}
	if b.paged.codes == len(b.pages)<<b.pageShift {
		b.addPage()
	}
	b.pages[len(b.pages)-1].append(&c)
	b.paged = b.paged.plus(added)
	b.extent = b.extent.plus(added)
	return nil
}

// Shape returns the shape of the codes.
func (b *Batch) Shape() pattern.Shape { return b.shape }

// Len returns the number of codes.
func (b *Batch) Len() int { return b.extent.codes }

// Bytes estimates what the batch adds to [Snapshot.Bytes] if its ids are new.
func (b *Batch) Bytes() int64 { return footprint(b.shape, b.extent) }

// TextBytes returns the total length of the codes' ids, outputs and metadata.
func (b *Batch) TextBytes() int64 { return b.extent.textBytes() }

// ScratchBytes returns the most memory beyond Bytes that the batch takes, up to
// and while it is packed.
func (b *Batch) ScratchBytes() int64 {
	const sortBytes = 24 // for each code of a segment
	const seenBytes = 36 // for each code of the batch, while the set grows
	total := min(b.extent.weight(b.shape), maxSegmentWeight)
	if b.seen != nil {
		total += int64(sortBytes*min(b.Len(), maxSegmentCodes) + seenBytes*b.Len())
	}
	return total
}

// Pack does the bulk of [Bank.Upsert]'s work, for a caller who would rather do
// that before taking a lock. Nothing may be added afterwards.
func (b *Batch) Pack() {
	b.packPages()
	b.packed = true
	b.seen = nil
	b.runs = nil
}

// All yields the codes in order of id. It packs the batch.
func (b *Batch) All() iter.Seq[Code] {
	b.Pack()
	return (&Snapshot{parts: newParts(b.segments, nil)}).All()
}

// packPages turns the pages into a segment.
func (b *Batch) packPages() {
	if b.paged.codes == 0 {
		return
	}
	var order []uint32
	r := run{first: b.Len() - b.paged.codes}
	if b.seen != nil {
		order = sortTexts(b.paged.codes, b.pagedID)
		r.positions = make([]uint32, len(order))
		for position, i := range order {
			r.positions[i] = uint32(position)
		}
	}
	b.segments = append(b.segments, pack(b.shape, b.pagedIn(order), b.paged)...)
	b.runs = append(b.runs, r)
	b.pages = nil
	b.paged = extent{}
}

// pagedIn yields the pages' codes in an order, or as they came if that is nil.
// Each lasts until the next.
func (b *Batch) pagedIn(order []uint32) iter.Seq[*Code] {
	return func(yield func(*Code) bool) {
		codes := make([]Code, min(b.paged.codes, readAhead, 1<<b.pageShift))
		buffers := make([][]float64, len(codes))
		for first := 0; first < b.paged.codes; first += len(codes) {
			codes = codes[:min(len(codes), b.paged.codes-first)]
			for i := range codes {
				number := first + i
				if order != nil {
					number = int(order[number])
				}
				page, number := b.locatePaged(number)
				page.read(&codes[i], number, &buffers[i])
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
		sum += uint64(c.ID[0])
		if c.Bits != nil {
			sum += c.Bits[0]
		}
	}
	runtime.KeepAlive(sum)
}

// addPage expects the next page to be like the last, give or take longer ids.
func (b *Batch) addPage() {
	var room extent
	if len(b.pages) > 0 {
		room = b.pages[len(b.pages)-1].extent()
		room.idBytes += room.idBytes / 32
	}
	b.pages = append(b.pages, newTable(b.shape, room, room.codes))
}

func (b *Batch) locatePaged(i int) (*table, int) {
	return &b.pages[i>>b.pageShift], i & (1<<b.pageShift - 1)
}

func (b *Batch) pagedID(i int) string {
	page, i := b.locatePaged(i)
	return page.ids.text(i)
}

// locatePacked finds the n-th code added, if it is in a segment.
func (b *Batch) locatePacked(n int) (s *Segment, position int, ok bool) {
	if n >= b.Len()-b.paged.codes {
		return nil, 0, false
	}
	i := sort.Search(len(b.runs), func(i int) bool { return b.runs[i].first > n }) - 1
	position = n - b.runs[i].first
	if b.runs[i].positions != nil {
		position = int(b.runs[i].positions[position])
	}
	return b.segments[i], position, true
}

// code returns the n-th code added.
func (b *Batch) code(n int) (c Code) {
	if s, position, ok := b.locatePacked(n); ok {
		return s.Code(position)
	}
	page, i := b.locatePaged(n - b.Len() + b.paged.codes)
	page.read(&c, i, nil)
	return c
}

func (b *Batch) id(n int) string {
	if s, position, ok := b.locatePacked(n); ok {
		return s.ids.text(position)
	}
	return b.pagedID(n - b.Len() + b.paged.codes)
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
