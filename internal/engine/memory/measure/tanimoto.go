package measure

import (
	"context"
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/bitslice"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// tanimoto ranks binary codes by the bits set in both over the bits set in either, among
// the probe's known positions. If neither has any, the score is 0: they have nothing in common.
var tanimoto = Measure{
	NewScorer:  func() Scorer { return new(tanimotoScorer) },
	newMethods: func() []Method { return []Method{new(tanimotoPlanes)} },
}

type tanimotoScorer struct {
	signs, known pattern.Bits // known is nil if all are
	knownCount   int
	weight       int // the probe's set bits
}

func (s *tanimotoScorer) Reset(probe pattern.Probe, length int) {
	s.signs = probe.Signs
	s.known = probe.Known
	s.knownCount = probe.KnownCount(length)
	s.weight = probe.Signs.Weight()
}

func (s *tanimotoScorer) Score(row *bank.Row) Fit {
	var both, weight int
	for w, word := range row.Bits {
		if s.known != nil {
			word &= s.known[w]
		}
		both += bits.OnesCount64(word & s.signs[w])
		weight += bits.OnesCount64(word)
	}
	return s.fit(both, weight)
}

// fit is that of a code with so many bits set, of which both are the probe's too.
func (s *tanimotoScorer) fit(both, weight int) Fit {
	either := s.weight + weight - both
	fit := FitAt(either-both, s.knownCount)
	fit.Score = float64(both) / float64(max(1, either))
	return fit
}

// tanimotoPlanes reads only the planes in which a complete probe is set, which for a
// sparse one are few. Their sum is the intersection.
//
// With a and b the bits set in the probe and in a code, and i those in both, the code
// reaches a floor t if b ≤ r·i − a, where r = 1 + 1/t. The planes can be weighed only
// by a power of two, m ≥ r. But i is at least t·a, so such a code has
//
//	b + m·(a − i) ≤ (m − 1)·a − (m − r)·t·a,
//
// and the left side is a sum over the planes.
type tanimotoPlanes struct {
	sum   bitslice.Sum
	costs bitslice.Costs
	rest  bitset.Set
}

func (*tanimotoPlanes) Name() string { return "tanimoto planes" }

func (*tanimotoPlanes) Work(s *Search, _ float64, company int) (Work, bool) {
	t := s.Scorer.(*tanimotoScorer)
	return planeWork(s.Part, t.weight, t.weight, company), s.Part.Packed() && t.known == nil
}

func (m *tanimotoPlanes) Run(ctx context.Context, searches []*Search, span Span) []*Search {
	eachStrip(ctx, searches, span, span.BlockCodes()/simd.ColumnCodes, m.scan)
	return nil
}

// scan takes the cheapest codes first, in ever larger helpings. They are likely the best,
// so they raise the floor for the others.
func (m *tanimotoPlanes) scan(s *Search, at strip) {
	const firstHelping, growth = 128, 8
	t := s.Scorer.(*tanimotoScorer)
	first := at.first(s.Part)
	if t.weight == 0 && s.Best.losesTies(s.Part.Segment, first) {
		return // Every code scores 0.
	}
	planes := at.planes(s.Part)
	m.rest = append(m.rest[:0], at.live(s.Part)...)
	level := 0
	for helping := max(s.Best.wanted(), firstHelping); ; helping *= growth {
		floor := t.floor(&s.Best)
		if needed := levelFor(floor); needed > level {
			level = needed
			m.sum.SetOverlap(level, t.signs, s.Part.Shape().Length)
			m.costs.Compute(&m.sum, &planes)
		}
		chosen := m.costs.Cheapest(m.rest, t.costLimit(level, floor), helping, 0)
		for i := range chosen.All() {
			weight := planes.Weight(i)
			lacking := (int(m.costs.Of(i)) - weight) >> level
			s.offer(first+i, t.fit(t.weight-lacking, weight))
		}
		if chosen.Len() < helping {
			return
		}
		m.rest.FlipAll(chosen)
		s.Best.Sorted()
	}
}

// floor is the ranking's, or the least score of a code within its distance if that is more.
func (s *tanimotoScorer) floor(best *Ranking) float64 {
	return max(best.floor, 1-float64(best.maxDistance)/float64(max(1, s.weight)))
}

// levelFor returns the exponent of m for a floor. With no floor yet, it guesses at one.
func levelFor(floor float64) int {
	const usual, most = 2, 6
	if floor <= 0 {
		return usual
	}
	return min(max(1, int(math.Ceil(math.Log2(1+1/floor)))), most)
}

// costLimit returns the cost beyond which every code scores under a floor. If r has outgrown m, i is at most a.
func (s *tanimotoScorer) costLimit(level int, floor float64) int64 {
	if floor <= 0 {
		return math.MaxInt32
	}
	a := float64(s.weight)
	m := float64(int(1) << level)
	spare := m - (1 + 1/floor)
	limit := (m-1)*a - min(spare*floor*a, spare*a)
	return int64(min(limit+1e-6, math.MaxInt32))
}
