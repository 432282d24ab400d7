package measure

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/mih"
)

// hammingIndex looks up a complete probe in a multi-index, if only near codes are wanted.
type hammingIndex struct {
	lookup mih.Lookup
	row    bank.Row
}

// codesPerCandidate is about how many codes are scanned in the time that one is fetched and
// scored. A lookup gives up past that, as it may where many codes are alike.
const codesPerCandidate = 64

func multiIndexOf(s *bank.Segment) *bank.Derived[mih.Index] { return bank.DerivedOf[mih.Index](s) }

func (*hammingIndex) Name() string { return "hamming index" }

// Work counts the reads at random, which wait for memory, then the entries that are tested, and the lookup itself.
func (*hammingIndex) Work(s *Search, floor float64, _ int) (Work, bool) {
	h := s.Scorer.(*hammingScorer)
	radius := h.radius(&s.Best, floor)
	g := mih.ForIndex(s.Part.Len(), h.length)
	if s.Part.Len() < MinIndexedCodes || h.known != nil || !g.Serves(radius) {
		return Work{}, false
	}
	if x := multiIndexOf(s.Part.Segment).Peek(); x != nil {
		g = x.Geometry
	}
	steps := g.LookupSteps(radius)
	return Work{steps.Buckets + steps.Candidates, steps.Entries, 1}, true
}

func (m *hammingIndex) Run(ctx context.Context, searches []*Search, span Span) (givenUp []*Search) {
	x := multiIndexOf(span.Segment).Peek()
	if x == nil {
		return searches
	}
	for _, s := range searches {
		h := s.Scorer.(*hammingScorer)
		radius := h.radius(&s.Best, s.Best.floor)
		if radius < 0 || ctx.Err() != nil {
			continue
		}
		candidates, ok := m.lookup.Candidates(x, h.signs, radius, span.Len()/codesPerCandidate)
		if !ok {
			givenUp = append(givenUp, s)
		}
		for _, number := range candidates {
			position := int(number)
			m.row.Bits = x.Row(position)
			if h.signs.Distance(m.row.Bits) <= radius && span.has(position) && s.Part.Has(position) {
				s.offer(position, h.Score(&m.row))
			}
		}
	}
	m.row.Bits = nil
	return givenUp
}

func (s Span) has(position int) bool {
	block := position / s.BlockCodes()
	return s.From <= block && block < s.To
}

func (*hammingIndex) Ready(p *bank.Part) bool { return multiIndexOf(p.Segment).Peek() != nil }

func (*hammingIndex) BuildWork(_ *bank.Snapshot, p *bank.Part) Work {
	g := mih.ForIndex(p.Len(), p.Shape().Length)
	return Work{g.BuildSteps().Sorted}
}

func (*hammingIndex) Build(_ *bank.Snapshot, p *bank.Part) {
	g := mih.ForIndex(p.Len(), p.Shape().Length)
	if p.Len() < MinIndexedCodes || !g.Serves(0) {
		return
	}
	// Asking for the rows' room as well keeps them from being built where the tables would not fit.
	multiIndexOf(p.Segment).Get(p, g.IndexBytes()+p.RowBytes(), func() (*mih.Index, int64) {
		rows := p.BuildRows()
		if rows == nil {
			return nil, 0
		}
		g = g.FittedTo(rows)
		return mih.NewIndex(g, rows), g.IndexBytes()
	})
}

func (m *hammingIndex) Earn(codes *bank.Snapshot, p *bank.Part, share float64) {
	multiIndexOf(p.Segment).Earn(share, func() { m.Build(codes, p) })
}
