package measure

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/bitslice"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/simd"
)

// hammingPlanes sums the planes that each probe names. A complete probe needs at most
// half of them. A probe with weights is summed with the weights rounded, and the few
// codes that the rounding cannot rule out are scored exactly.
type hammingPlanes struct {
	costs  bitslice.Costs
	near   bitset.Set
	reader bank.RowReader
}

func (*hammingPlanes) Name() string { return "hamming planes" }

func (*hammingPlanes) Work(s *Search, _ float64, company int) (Work, bool) {
	h := s.Scorer.(*hammingScorer)
	planes := h.distance.Planes()
	if h.weighted() {
		planes = h.rounded.Planes()
	}
	return planeWork(s.Part, planes, planes, company), s.Part.Packed()
}

// Run gives a lone probe whole blocks, whose long planes come quickest from
// memory. Several probes take a block a strip at a time, which stays in the cache.
func (m *hammingPlanes) Run(ctx context.Context, searches []*Search, span Span) []*Search {
	const cachedBits, leastColumns, mostColumns = 4 << 20, 4, 16
	columns := span.BlockCodes() / simd.ColumnCodes
	if len(searches) > 1 {
		columns = min(max(leastColumns, cachedBits/span.Shape().Length/simd.ColumnCodes), mostColumns)
	}
	eachStrip(ctx, searches, span, columns, func(s *Search, at strip) {
		switch h := s.Scorer.(*hammingScorer); {
		case h.weighted():
			m.scanWeighted(s, h, at)
		case h.limitFrom(s, at) >= 0:
			m.costs.Compute(&h.distance, new(at.planes(s.Part)))
			h.offerNearest(s, at, &m.costs)
		}
	})
	return nil
}

// limitFrom returns the greatest distance that is of use to a probe without weights, in a strip or after it.
func (h *hammingScorer) limitFrom(s *Search, at strip) int64 {
	limit := h.costLimit(s.Best.floor)
	if s.Best.losesTies(s.Part.Segment, at.first(s.Part)) {
		limit--
	}
	return min(limit, int64(s.Best.maxDistance))
}

func (h *hammingScorer) offerNearest(s *Search, at strip, distances *bitslice.Costs) {
	first := at.first(s.Part)
	for i := range distances.Cheapest(at.live(s.Part), h.limitFrom(s, at), s.Best.wanted(), 0).All() {
		s.offer(first+i, FitAt(int(distances.Of(i)), int(h.total)))
	}
}

func (m *hammingPlanes) scanWeighted(s *Search, h *hammingScorer, at strip) {
	planes := at.planes(s.Part)
	among := at.live(s.Part)
	if s.Best.maxDistance < h.length {
		m.costs.Compute(&h.distance, &planes)
		m.near = append(m.near[:0], m.costs.Within(among, int64(s.Best.maxDistance))...)
		among = m.near
	}
	if len(among) == 0 {
		return
	}
	r := &h.rounded
	m.costs.Compute(&r.Sum, &planes)
	limit := (h.costLimit(s.Best.floor) + r.under) >> r.shift
	slack := (r.under+r.over)>>r.shift + 1
	s.offerRows(&m.reader, at.first(s.Part), m.costs.Cheapest(among, limit, s.Best.wanted(), slack))
}

// hammingScreen sums the planes for many complete probes without weights together.
// It copies every plane into the first-level cache, which only many probes repay.
type hammingScreen struct {
	screen bitslice.Screen
}

func (*hammingScreen) Name() string { return "hamming screen" }

func (*hammingScreen) Work(s *Search, _ float64, company int) (Work, bool) {
	h := s.Scorer.(*hammingScorer)
	// Each tile of planes is summed in whole groups, and then totalled, which takes about as long as another group.
	const tile, group = 256, 32
	tiles := flat.CeilDiv(h.length, tile)
	summed := tiles * group * (1 + flat.CeilDiv(h.distance.Planes(), tiles*group))
	return planeWork(s.Part, h.length, summed, company), company > 1 && s.Part.Packed() && h.known == nil && !h.weighted()
}

func (m *hammingScreen) Run(ctx context.Context, searches []*Search, span Span) []*Search {
	scorers := make([]*hammingScorer, len(searches))
	sums := make([]*bitslice.Sum, len(searches))
	for i, s := range searches {
		scorers[i] = s.Scorer.(*hammingScorer)
		sums[i] = &scorers[i].distance
	}
	m.screen.Reset(span.Shape().Length, sums)
	for i, s := range searches {
		m.screen.SetLimit(i, scorers[i].limitFrom(s, strip{block: span.From}))
	}
	for block := span.From; block < span.To && ctx.Err() == nil; block++ {
		if !slices.ContainsFunc(searches, func(s *Search) bool { return !s.Part.Live(block).Empty() }) {
			continue
		}
		m.screen.Run(span.Planes(block), func(i, from, to int, distances *bitslice.Costs) {
			scorers[i].offerNearest(searches[i], strip{block: block, from: from, to: to}, distances)
			m.screen.SetLimit(i, scorers[i].limitFrom(searches[i], strip{block: block, from: to}))
		})
	}
	return nil
}
