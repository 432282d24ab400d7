package bank

import (
	"runtime"

	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Row is a code's pattern as it is stored. One field is set.
type Row struct {
	Bits   pattern.Bits
	Narrow []float32 // values that all fit in 32 bits
	Wide   []float64
}

// Row returns the code's pattern in the form in which it is stored.
func (c Code) Row() *Row {
	if c.Values == nil || !FitFloat32(c.Values) {
		return &Row{Bits: c.Bits, Wide: c.Values}
	}
	rows := valueRows{length: len(c.Values)}
	rows.append(c.Values)
	return &Row{Narrow: rows.narrow}
}

// Values returns an analogue row's values. A narrow row is widened into *buffer, which grows if need be.
func (r *Row) Values(buffer *[]float64) []float64 {
	if r.Wide != nil {
		return r.Wide
	}
	*buffer = flat.Resize(*buffer, len(r.Narrow))
	widen(*buffer, r.Narrow)
	return *buffer
}

// ValuesRow returns the row of an analogue code.
func (s *Segment) ValuesRow(position int) Row { return s.values.row(position) }

// HasRows reports whether single codes are quick to read. Otherwise they come from the planes.
func (s *Segment) HasRows() bool { return s.keepsRows || s.allRows.Peek() != nil }

// Rows returns the binary codes end to end, or nil if they are only in the planes.
func (s *Segment) Rows() []uint64 {
	if rows := s.allRows.Peek(); rows != nil {
		return *rows
	}
	return s.rows
}

// RowBytes returns the memory that BuildRows would take.
func (s *Segment) RowBytes() int64 {
	if s.HasRows() {
		return 0
	}
	return int64(s.count * patternBytes(s.shape))
}

// BuildRows is Rows, but builds them if the budget allows.
func (p *Part) BuildRows() []uint64 {
	if bytes := p.RowBytes(); bytes > 0 {
		p.allRows.Get(p, bytes, func() (*[]uint64, int64) { return new(p.unsliced()), bytes })
	}
	return p.Rows()
}

// EarnRows is [Derived.Earn] for the rows.
func (p *Part) EarnRows(share float64) { p.allRows.Earn(share, func() { p.BuildRows() }) }

// noteRead counts the reading of one code towards its segment's rows. From planes that
// costs a cache miss a position, as much as a batch spends on scanning ten thousand
// codes. So a network of few, long codes gets its rows once they would have paid.
func (s *Snapshot) noteRead(p *Part) {
	const (
		leastLength  = 512
		mostCodes    = 1 << 18
		codesPerRead = 64 // that are unsliced in the time of one read
	)
	if !p.HasRows() && s.shape.Length >= leastLength && s.Whole().count <= mostCodes {
		p.EarnRows(codesPerRead / float64(p.count))
	}
}

// unsliced returns the codes of the planes end to end.
func (s *Segment) unsliced() []uint64 {
	words := pattern.Words(s.shape.Length)
	rows := make([]uint64, flat.CeilDiv(s.count, 64)*64*words)
	for first := 0; first < s.count; first += 64 {
		block, i := s.locate(first)
		s.planes[block].Rows(rows[first*words:], i/64)
	}
	return rows[:s.count*words]
}

// RowReader reads the patterns of chosen codes, from whatever form is quickest.
// It is for one goroutine at a time.
type RowReader struct {
	row      Row
	unsliced []uint64
}

// Each visits some codes of one block, and their positions. Code i of the set is at
// position first+i, and first is a multiple of 64. A row lasts until visit returns.
func (r *RowReader) Each(s *Segment, first int, codes bitset.Set, visit func(position int, row *Row)) {
	words := pattern.Words(s.shape.Length)
	switch rows := s.Rows(); {
	case s.shape.Kind == pattern.Analogue:
		for i := range codes.All() {
			r.row = s.values.row(first + i)
			visit(first+i, &r.row)
		}
	case rows != nil:
		fetchRows(rows[first*words:], words, codes)
		for i := range codes.All() {
			r.row.Bits = flat.Row(rows, words, first+i)
			visit(first+i, &r.row)
		}
	default:
		for group := range codes {
			r.unslice(s, first+64*group, codes[group:group+1], visit)
		}
	}
	r.row = Row{}
}

// unslice is Each for the codes in one word of the planes.
func (r *RowReader) unslice(s *Segment, first int, codes bitset.Set, visit func(position int, row *Row)) {
	const worthTransposing = 4 // of the 64 codes
	words := pattern.Words(s.shape.Length)
	r.unsliced = flat.Resize(r.unsliced, 64*words)
	block, start := s.locate(first)
	many := codes.Len() >= worthTransposing
	if many {
		s.planes[block].Rows(r.unsliced, start/64)
	}
	for i := range codes.All() {
		r.row.Bits = flat.Row(r.unsliced, words, i)
		if !many {
			s.planes[block].Row(r.row.Bits, start+i)
		}
		visit(first+i, &r.row)
	}
}

// fetchRows does for scattered rows what fetch does for codes.
func fetchRows(rows []uint64, words int, codes bitset.Set) {
	var sum uint64
	for i := range codes.All() {
		sum += rows[i*words]
	}
	runtime.KeepAlive(sum)
}
