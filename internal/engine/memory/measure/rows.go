package measure

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// everyRow scores the live codes one by one. It is the quickest method for a very small
// segment, and where a filter has left few of the codes.
type everyRow struct {
	reader bank.RowReader
}

func (*everyRow) Name() string { return "rows" }

// Work counts the codes, and then their bits, values or weighted bits.
func (*everyRow) Work(s *Search, _ float64, _ int) (Work, bool) {
	codes := float64(s.Part.Present())
	shape := s.Part.Shape()
	positions := codes * float64(shape.Length)
	if shape.Kind == pattern.Analogue {
		return Work{codes, 0, positions}, true
	}
	if h, ok := s.Scorer.(*hammingScorer); ok && h.weighted() {
		return Work{codes, 0, 0, positions}, true
	}
	return Work{codes, positions}, true
}

func (m *everyRow) Run(ctx context.Context, searches []*Search, span Span) []*Search {
	for block := span.From; block < span.To && ctx.Err() == nil; block++ {
		for _, s := range searches {
			s.offerRows(&m.reader, block*span.BlockCodes(), s.Part.Live(block))
		}
	}
	return nil
}

// offerRows scores some codes of a block, which are numbered from a position.
func (s *Search) offerRows(reader *bank.RowReader, first int, codes bitset.Set) {
	reader.Each(s.Part.Segment, first, codes, func(position int, row *bank.Row) {
		s.offer(position, s.Scorer.Score(row))
	})
}

func (s *Search) offer(position int, fit Fit) {
	s.Best.Offer(Entry{Fit: fit, Segment: s.Part.Segment, Position: position})
}

func (*everyRow) Ready(p *bank.Part) bool { return p.HasRows() }

func (*everyRow) BuildWork(_ *bank.Snapshot, p *bank.Part) Work { return Work{float64(p.RowBytes())} }

func (*everyRow) Build(_ *bank.Snapshot, p *bank.Part) { p.BuildRows() }

func (*everyRow) Earn(_ *bank.Snapshot, p *bank.Part, share float64) { p.EarnRows(share) }
