package bank

import (
	"iter"
	"slices"
	"sort"
	"sync"

	"github.com/engram/engram/internal/engine/memory/bitslice"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/quantise"
)

// Segment is an immutable run of codes in order of id. A code's position is
// its rank in that order. A scan takes the codes a block at a time.
type Segment struct {
	table
	layout
	planes        []bitslice.Block // one for each block of binary codes
	quantised     *quantise.Codes  // the analogue codes
	bloom         bloom
	patternHashes []uint32 // for the sketch
	bytes         int64

	// These are built when they are needed.
	postings     keyedPostings
	allRows      Derived[[]uint64] // of binary codes, if it keeps none
	shortlisting sync.Once
	shortlisted  []uint32
	derived      sync.Map // what other packages derive, by its type
}

// Len returns the number of codes, live or not.
func (s *Segment) Len() int { return s.count }

// Shape returns the shape of the codes.
func (s *Segment) Shape() pattern.Shape { return s.shape }

// ID returns the id of the code at a position.
func (s *Segment) ID(position int) string { return s.ids.text(position) }

// Metadata returns the metadata of the code at a position.
func (s *Segment) Metadata(position int) []byte { return s.metadata.at(position) }

// Blocks returns the number of blocks.
func (s *Segment) Blocks() int { return flat.CeilDiv(s.count, s.blockCodes) }

// BlockCodes returns the number of codes in each block but the last.
func (s *Segment) BlockCodes() int { return s.blockCodes }

// Packed reports whether the segment has Planes or Quantised codes. A very small one has only rows.
func (s *Segment) Packed() bool { return s.packed }

// Planes returns a block of packed binary codes.
func (s *Segment) Planes(block int) *bitslice.Block { return &s.planes[block] }

// Quantised returns the packed analogue codes.
func (s *Segment) Quantised() *quantise.Codes { return s.quantised }

// Unit sets dst to an analogue code at unit length.
func (s *Segment) Unit(dst []float64, position int) {
	pattern.Normalise(dst, s.values.at(position, &dst))
}

// pack makes segments of even size from codes that come in order of id.
func pack(shape pattern.Shape, codes iter.Seq[*Code], left extent) []*Segment {
	var (
		segments []*Segment
		s        *Segment
		room     extent
	)
	for c := range codes {
		if s == nil {
			room = left.share(segmentsFor(shape, left))
			s = newSegment(shape, room)
		}
		s.add(c, room.codes)
		// The second test matters if the heavy codes have ids close together.
		if s.count == room.codes || s.extent().weight(shape) > 2*maxSegmentWeight {
			s.seal()
			segments = append(segments, s)
			left = left.minus(s.extent())
			s = nil
		}
	}
	return segments
}

func segmentsFor(shape pattern.Shape, t extent) int {
	return max(flat.CeilDiv(t.codes, maxSegmentCodes), int((t.weight(shape)-1)/maxSegmentWeight)+1)
}

func newSegment(shape pattern.Shape, room extent) *Segment {
	l := layoutFor(shape, room.codes)
	patterns := room.codes
	if !l.keepsRows {
		patterns = min(patterns, 64)
	}
	return &Segment{
		table:         newTable(shape, room, patterns),
		layout:        l,
		bloom:         newBloom(room.codes),
		patternHashes: make([]uint32, 0, room.codes),
	}
}

// add appends one of at most so many codes.
func (s *Segment) add(c *Code, most int) {
	if block, i := s.locate(s.count); i == 0 && s.hasPlanes() {
		s.planes = append(s.planes, bitslice.NewBlock(s.shape.Length, min(s.blockCodes, most-block*s.blockCodes)))
	}
	s.append(c)
	s.bloom.add(hashID(c.ID))
	s.patternHashes = append(s.patternHashes, c.patternHash())
	if s.count%64 == 0 {
		s.slice(64)
	}
}

func (s *Segment) hasPlanes() bool { return s.packed && s.shape.Kind == pattern.Binary }

// slice puts the last n codes added, which share a word, into the planes.
func (s *Segment) slice(n int) {
	if !s.hasPlanes() || n == 0 {
		return
	}
	block, i := s.locate(s.count - 1)
	s.planes[block].SetRows(s.rows[len(s.rows)-n*pattern.Words(s.shape.Length):], i/64)
	if !s.keepsRows {
		s.rows = s.rows[:0]
	}
}

func (s *Segment) seal() {
	s.slice(s.count % 64)
	if s.hasPlanes() {
		block, last := s.locate(s.count - 1)
		s.planes[block].Trim(last + 1)
	}
	if s.packed && s.shape.Kind == pattern.Analogue {
		s.quantised = quantise.New(s.shape.Length, s.count, s.blockCodes, s.Unit)
	}
	if !s.keepsRows {
		s.rows = nil
	}
	s.rows = trim(s.rows)
	s.values.trim()
	s.ids.trim()
	s.outputs.trim()
	s.metadata.trim()
	s.patternHashes = trim(s.patternHashes)
	s.bytes = footprint(s.shape, s.extent())
}

// rank returns the number of the segment's ids that come before id.
func (s *Segment) rank(id string) int {
	return sort.Search(s.count, func(i int) bool { return s.ids.text(i) >= id })
}

// hashes returns the hashID of each id.
func (s *Segment) hashes() []uint64 {
	hashes := make([]uint64, s.count)
	for position := range hashes {
		hashes[position] = hashID(s.ids.text(position))
	}
	return hashes
}

// find returns the position of an id. The Bloom filter is quicker to say that there is none.
func (s *Segment) find(id string) (position int, ok bool) {
	position = s.rank(id)
	return position, position < s.count && s.ids.text(position) == id
}

// Code returns one code. A [RowReader] is quicker for many.
func (s *Segment) Code(position int) Code {
	var c Code
	s.read(&c, position, nil)
	if s.keepsRows {
		return c
	}
	if rows := s.Rows(); rows != nil {
		// A copy does not keep dropped rows alive.
		c.Bits = slices.Clone(flat.Row(rows, pattern.Words(s.shape.Length), position))
	} else {
		block, i := s.locate(position)
		c.Bits = pattern.NewBits(s.shape.Length)
		s.planes[block].Row(c.Bits, i)
	}
	return c
}
