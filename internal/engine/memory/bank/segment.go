package bank

import (
	"iter"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// segment is an immutable run of codes in order of id. A code's position is
// its rank in that order.
type segment struct {
	table
	layout
	planes    []planes  // one for each block of binary codes
	quantised quantised // the analogue codes
	bloom     bloom
	shortlist []uint32 // for the sample
	serial    uint64
	bytes     int64

	// Searches build these when they need them.
	postings   keyedPostings
	index      lazyIndex
	allRows    derived[[]uint64]      // of binary codes, if it keeps none
	squares    derived[[]simd.Panels] // of analogue codes, for each block
	magnitudes derived[quantised]     // of analogue codes
	// rowsMissed counts the searches that will read a code from the planes for want of the rows.
	rowsMissed atomic.Int64
	// squaresMissed counts the codes that were read one by one for want of the squares.
	squaresMissed atomic.Int64
}

// dropDerived gives back the memory of all that searches have built.
func (s *segment) dropDerived() {
	s.postings.drop()
	s.index.drop()
	s.allRows.drop()
	s.rowsMissed.Store(0)
	s.squares.drop()
	s.magnitudes.drop()
}

// readyRows returns the binary codes end to end, if it has them in that form.
func (s *segment) readyRows() []uint64 {
	if x := s.index.ready.Load(); x != nil {
		return x.rows
	}
	if rows := s.allRows.peek(); rows != nil {
		return *rows
	}
	return s.rows
}

// rowsWithin is readyRows, but builds them if the budget allows.
func (s *segment) rowsWithin(budget Budget) []uint64 {
	if rows := s.readyRows(); rows != nil {
		return rows
	}
	bytes := int64(s.count * patternBytes(s.shape))
	s.allRows.get(s, budget, bytes, func() (*[]uint64, int64) { return new(s.unsliced()), bytes })
	return s.readyRows()
}

// unsliced returns the codes of the planes end to end.
func (s *segment) unsliced() []uint64 {
	words := pattern.Words(s.shape.Length)
	rows := make([]uint64, ceilDiv(s.count, 64)*64*words)
	for first := 0; first < s.count; first += 64 {
		block, i := s.locate(first)
		s.planes[block].rows(rows[first*words:], i/64)
	}
	return rows
}

// pack makes segments of even size from codes that come in order of id.
func pack(shape pattern.Shape, codes iter.Seq[*Code], left measure) []*segment {
	var (
		segments []*segment
		s        *segment
		room     measure
	)
	for c := range codes {
		if s == nil {
			room = left.share(segmentsFor(shape, left))
			s = newSegment(shape, room)
		}
		s.add(c, room.codes)
		// The second test matters if the heavy codes have ids close together.
		if s.count == room.codes || s.measure().weight(shape) > 2*maxSegmentWeight {
			s.seal()
			segments = append(segments, s)
			left = left.minus(s.measure())
			s = nil
		}
	}
	return segments
}

func segmentsFor(shape pattern.Shape, t measure) int {
	return max(ceilDiv(t.codes, maxSegmentCodes), int((t.weight(shape)-1)/maxSegmentWeight)+1)
}

func newSegment(shape pattern.Shape, room measure) *segment {
	l := layoutFor(shape, room.codes)
	patterns := room.codes
	if !l.keepsRows {
		patterns = min(patterns, 64)
	}
	return &segment{table: newTable(shape, room, patterns), layout: l, bloom: newBloom(room.codes)}
}

// add appends one of at most so many codes.
func (s *segment) add(c *Code, most int) {
	if block, i := s.locate(s.count); i == 0 && s.hasPlanes() {
		s.planes = append(s.planes, newPlanes(s.shape.Length, min(s.blockCodes, most-block*s.blockCodes)))
	}
	s.append(c)
	s.bloom.add(hashID(c.ID))
	if s.count%64 == 0 {
		s.slice(64)
	}
}

func (s *segment) hasPlanes() bool { return s.packed && s.shape.Kind == pattern.Binary }

// slice puts the last n codes added, which share a word, into the planes.
func (s *segment) slice(n int) {
	if !s.hasPlanes() || n == 0 {
		return
	}
	block, i := s.locate(s.count - 1)
	s.planes[block].setRows(s.rows[len(s.rows)-n*pattern.Words(s.shape.Length):], i/64)
	if !s.keepsRows {
		s.rows = s.rows[:0]
	}
}

func (s *segment) seal() {
	s.slice(s.count % 64)
	if s.hasPlanes() {
		block, last := s.locate(s.count - 1)
		s.planes[block].trim(last + 1)
	}
	if s.shape.Kind == pattern.Analogue {
		s.quantised = quantise(&s.values, s.layout)
	}
	if !s.keepsRows {
		s.rows = nil
	}
	s.rows = trim(s.rows)
	s.values.trim()
	s.ids.trim()
	s.outputs.trim()
	s.metadata.trim()
	s.shortlist = newShortlist(s)
	s.serial = segmentSerials.Add(1)
	s.bytes = footprint(s.shape, s.measure())
}

func (s *segment) blocks() int { return ceilDiv(s.count, s.blockCodes) }

// columns returns the width of a block of binary codes.
func (s *segment) columns(block int) int {
	return ceilDiv(min(s.blockCodes, s.count-block*s.blockCodes), simd.ColumnCodes)
}

func (s *segment) planesOf(at strip) planes { return s.planes[at.block].crop(at.from, at.to) }

// rank returns the number of the segment's ids that come before id.
func (s *segment) rank(id string) int {
	return sort.Search(s.count, func(i int) bool { return s.ids.text(i) >= id })
}

// hashes returns the hashID of each id.
func (s *segment) hashes() []uint64 {
	hashes := make([]uint64, s.count)
	for position := range hashes {
		hashes[position] = hashID(s.ids.text(position))
	}
	return hashes
}

// find returns the position of an id. The Bloom filter is quicker to say that there is none.
func (s *segment) find(id string) (position int, ok bool) {
	position = s.rank(id)
	return position, position < s.count && s.ids.text(position) == id
}

// code returns one code. A cursor is quicker for many.
func (s *segment) code(position int) Code {
	var c Code
	s.read(&c, position, nil)
	if s.keepsRows {
		return c
	}
	if rows := s.readyRows(); rows != nil {
		// A copy does not keep dropped rows alive.
		c.Bits = slices.Clone(record(rows, pattern.Words(s.shape.Length), position))
	} else {
		block, i := s.locate(position)
		c.Bits = pattern.NewBits(s.shape.Length)
		s.planes[block].row(c.Bits, i)
	}
	return c
}
