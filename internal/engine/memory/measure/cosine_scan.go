package measure

import (
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/quantise"
)

// cosineBytes bounds each correlation by the codes' bytes. The lower bounds raise the
// floor, and the codes whose upper bounds still reach it in the end are scored exactly.
type cosineBytes struct {
	bounder
	norms quantise.Norms
}

func (*cosineBytes) Name() string { return "cosine bytes" }

func (*cosineBytes) Work(s *Search, _ float64, company int) (Work, bool) {
	length := s.Part.Shape().Length
	if s.Scorer.(*cosineScorer).partial() {
		length *= 2 // for the squares
	}
	return byteWork(s.Part, length, company), s.Part.Packed()
}

// byteWork counts the bytes that a search fetches from memory, which its company shares,
// then the bytes that it multiplies, and the positions of the probe.
func byteWork(p *bank.Part, length, company int) Work {
	bytes := float64(quantise.Bytes(length, p.Len()))
	return Work{bytes / float64(company), bytes, float64(length)}
}

func (m *cosineBytes) Run(ctx context.Context, searches []*Search, span Span) []*Search {
	for _, s := range searches {
		c := s.Scorer.(*cosineScorer)
		c.rounded.Aim(c.unit, span.Quantised())
	}
	for block := span.From; block < span.To && ctx.Err() == nil; block++ {
		m.scan(searches, span.Segment, block)
	}
	return nil
}

// scan finds the candidates in a block, for probes that have been aimed at its segment.
func (m *cosineBytes) scan(searches []*Search, in *bank.Segment, block int) {
	ask := func(s *Search, c *cosineScorer) (*quantise.Probe, float64) {
		if c.partial() { // Any positive dot product may be divided by a small norm.
			return &c.rounded, min(s.Best.floor, 0)
		}
		return &c.rounded, s.Best.floor
	}
	m.bound(searches, in.Quantised(), block, ask, func(s *Search, c *cosineScorer, bounds *quantise.Bounds) {
		if c.partial() {
			m.siftPartial(s, c, bounds, block)
			return
		}
		for i := range bounds.Reached.All() {
			if most := bounds.Most(i); most >= s.Best.floor {
				c.postpone(s, block*in.BlockCodes()+i, bounds.Least(i), most)
			}
		}
	})
}

// siftPartial divides each bound by the least norm that the code can have over the known positions.
func (m *cosineBytes) siftPartial(s *Search, c *cosineScorer, bounds *quantise.Bounds, block int) {
	var squaredNorms []float32
	if squares := squaresOf(s.Part); squares != nil {
		squaredNorms = m.norms.Of(squares, block, c.known)
	}
	for i := range bounds.Reached.All() {
		most := bounds.Most(i)
		floor := s.Best.floor
		if most > 0 {
			squared := 0.0
			if squaredNorms != nil {
				squared = float64(squaredNorms[i])
			}
			// Half of the codes come this far, so most are dropped before the root.
			if most*most < floor*math.Abs(floor)*squared {
				continue
			}
			most = min(1, most/math.Sqrt(squared))
		}
		if most >= floor {
			c.postpone(s, block*s.Part.BlockCodes()+i, -1, most)
		}
	}
}

// squaresOf builds a segment's squares for the first partial probe. It returns nil if the budget has no room.
func squaresOf(p *bank.Part) *quantise.Squares {
	length := p.Shape().Length
	bytes := quantise.Bytes(length, p.Len())
	return bank.DerivedOf[quantise.Squares](p.Segment).Get(p, bytes, func() (*quantise.Squares, int64) {
		return quantise.NewSquares(length, p.Len(), p.BlockCodes(), p.Unit), bytes
	})
}

// bounder is the scratch memory of bounding a block for many searches.
type bounder struct {
	searches []*Search
	bounds   [quantise.ProbesAtOnce]quantise.Bounds
}

// bound bounds a block of some codes for each search that has live codes there.
// Ask gives a search's probe and floor. Sift gets the live codes that reach it, if there are any.
func (b *bounder) bound(
	searches []*Search, codes *quantise.Codes, block int,
	ask func(*Search, *cosineScorer) (*quantise.Probe, float64),
	sift func(*Search, *cosineScorer, *quantise.Bounds),
) {
	for _, s := range searches {
		if !s.Part.Live(block).Empty() {
			b.searches = append(b.searches, s)
		}
	}
	for group := range slices.Chunk(b.searches, len(b.bounds)) {
		for i, s := range group {
			b.bounds[i].Probe, b.bounds[i].Floor = ask(s, s.Scorer.(*cosineScorer))
		}
		codes.Bound(b.bounds[:len(group)], block)
		for i, s := range group {
			bounds := &b.bounds[i]
			if bounds.Reached.Restrict(s.Part.Live(block), false) > 0 {
				sift(s, s.Scorer.(*cosineScorer), bounds)
			}
			bounds.Release()
		}
	}
	b.searches = b.searches[:0]
}
