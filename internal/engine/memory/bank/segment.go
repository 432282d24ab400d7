package bank

import (
	"iter"
	"slices"
	"sort"

	"github.com/engram/engram/internal/engine/memory/pattern"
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
	postings lazyPostings
	index    lazyIndex
}

// pack makes segments of even size from codes that come in order of id.
func pack(shape pattern.Shape, codes iter.Seq[*Code], left tally) []*segment {
	var (
		segments []*segment
		s        *segment
		room     tally
	)
	for c := range codes {
		if s == nil {
			room = left.share(segmentsFor(shape, left))
			s = newSegment(shape, room)
		}
		s.add(c)
		// The second test matters if the heavy codes have ids close together.
		if s.count == room.codes || s.tally().weight(shape) > 2*maxSegmentWeight {
			s.seal()
			segments, left, s = append(segments, s), left.minus(s.tally()), nil
		}
	}
	return segments
}

func segmentsFor(shape pattern.Shape, t tally) int {
	return max(ceilDiv(t.codes, maxSegmentCodes), int((t.weight(shape)-1)/maxSegmentWeight)+1)
}

func newSegment(shape pattern.Shape, room tally) *segment {
	l := layoutFor(shape, room.codes)
	patterns := room.codes
	if !l.keepsRows {
		patterns = min(patterns, l.blockCodes)
	}
	return &segment{table: newTable(shape, room, patterns), layout: l, bloom: newBloom(room.codes)}
}

func (s *segment) add(c *Code) {
	s.append(c)
	s.bloom.add(hashID(c.ID))
	if _, i := s.locate(s.count); i == 0 {
		s.slice(s.blockCodes)
	}
}

// slice makes a block of planes of the last n codes added, if they need one.
func (s *segment) slice(n int) {
	if !s.packed || n == 0 || s.shape.Kind == pattern.Analogue {
		return
	}
	rows := s.rows[len(s.rows)-n*pattern.Words(s.shape.Length):]
	s.planes = append(s.planes, newPlanes(rows, s.shape.Length))
	if !s.keepsRows {
		s.rows = s.rows[:0]
	}
}

func (s *segment) seal() {
	_, rest := s.locate(s.count)
	s.slice(rest)
	if s.shape.Kind == pattern.Analogue {
		s.quantised = quantise(s.values, s.shape.Length, s.layout)
	}
	if !s.keepsRows {
		s.rows = nil
	}
	s.rows, s.values = trim(s.rows), trim(s.values)
	s.ids.trim()
	s.outputs.trim()
	s.metadata.trim()
	s.shortlist = newShortlist(s)
	s.serial = segmentSerials.Add(1)
	s.bytes = footprint(s.shape, s.tally())
}

func (s *segment) blocks() int { return ceilDiv(s.count, s.blockCodes) }

// after returns the first position whose id is greater than id.
func (s *segment) after(id string) int {
	return sort.Search(s.count, func(i int) bool { return s.ids.text(i) > id })
}

// find returns the position of an id, given its hashID too.
func (s *segment) find(id string, hash uint64) (position int, ok bool) {
	if !s.bloom.mayHave(hash) {
		return 0, false
	}
	position = s.after(id) - 1
	return position, position >= 0 && s.ids.text(position) == id
}

// code returns one code. A cursor is quicker for many.
func (s *segment) code(position int) Code {
	var c Code
	s.read(&c, position)
	if x := s.index.ready.Load(); x != nil {
		c.Bits = slices.Clone(x.row(position)) // a copy does not keep a dropped index alive
	} else if !s.keepsRows {
		block, i := s.locate(position)
		c.Bits = pattern.NewBits(s.shape.Length)
		s.planes[block].row(c.Bits, i)
	}
	return c
}
