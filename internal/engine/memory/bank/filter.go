package bank

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/ram"
)

const (
	// A snapshot remembers what a few short filters passed, since the same ones recur.
	rememberedFilters = 8
	maxRememberedText = 4 << 10
)

type filtered struct {
	filter string
	codes  *Snapshot
}

// Where returns the codes that pass a filter. The first filter on a key reads
// all the metadata. Its error is that of ctx, or of the memory that ctx grants.
func (s *Snapshot) Where(ctx context.Context, f filter.Filter) (*Snapshot, error) {
	if len(f) == 0 {
		return s, nil
	}
	if err := f.Check(); err != nil {
		return nil, err
	}
	text := f.String()
	for i := range s.filtered {
		if known := s.filtered[i].Load(); known != nil && known.filter == text {
			return known.codes, nil
		}
	}
	const masks = 3 // the result, a test's, and a span's
	if err := ram.Reserve(ctx, masks*int64(s.Positions())/8); err != nil {
		return nil, err
	}
	passed := s.view()
	for _, p := range s.parts {
		live, count, err := p.passing(ctx, f)
		if err != nil {
			return nil, err
		}
		if count > 0 {
			passed.addPart(p.Segment, live, count)
		}
	}
	if len(text) <= maxRememberedText {
		s.filtered[s.filterings.Add(1)%rememberedFilters].Store(&filtered{filter: text, codes: passed})
	}
	return passed, nil
}

// WhereCost is a rough guess at the most time that Where takes on one core.
func (s *Snapshot) WhereCost(f filter.Filter) time.Duration {
	const perByte, perCode = 3, 200 // nanoseconds
	var cost time.Duration
	for key := range f {
		for _, p := range s.parts {
			if !p.postings.has(key) {
				cost += time.Duration(perByte*len(p.metadata.data) + perCode*len(p.metadata.ends))
			}
		}
	}
	return cost
}

// Without returns the codes but for the one with this id.
func (s *Snapshot) Without(id string) *Snapshot {
	which, position, ok := lookUp(s.parts, id, 0)
	if !ok {
		return s
	}
	rest := s.view()
	rest.parts = slices.Clone(s.parts)
	rest.parts[which].remove(position, &s.parts[which])
	rest.count = s.count - 1
	return rest
}

// Subset returns some of the codes. It keeps the sets, one for each of the snapshot's
// Parts, each a subset of its LiveSet. The result has the same segments in the same order.
func (s *Snapshot) Subset(sets []bitset.Set) *Snapshot {
	subset := s.view()
	for i, p := range s.parts {
		subset.addPart(p.Segment, p.splitSet(sets[i]), sets[i].Len())
	}
	return subset
}

// Whole returns all the codes that these were selected from.
func (s *Snapshot) Whole() *Snapshot { return cmp.Or(s.whole, s) }

// view returns an empty selection of the snapshot's codes.
func (s *Snapshot) view() *Snapshot {
	return &Snapshot{shape: s.shape, shared: s.shared, whole: s.Whole()}
}

// addPart adds so many of a segment's codes to a view.
func (s *Snapshot) addPart(of *Segment, live []bitset.Set, count int) {
	s.parts = append(s.parts, Part{Segment: of, budget: s.shared.budget, live: live, present: count})
	s.count += count
}

// passing returns the positions of the live codes that pass a filter, and their number.
func (p *Part) passing(ctx context.Context, f filter.Filter) (passed []bitset.Set, count int, err error) {
	passed = p.live
	var having, spare bitset.Set
	for key, condition := range f {
		for _, test := range condition.Tests {
			having, spare = spare, having // passed lies in the spare one
			if having == nil {
				having = p.newSet()
			} else {
				clear(having)
			}
			if x := p.postingsOf(ctx, key); x != nil {
				x.collect(having, test.Spans)
			} else if err := p.readEach(ctx, having, passed, key, test); err != nil {
				return nil, 0, err
			}
			blocks := p.splitSet(having)
			count = 0
			for block := range blocks {
				count += blocks[block].Restrict(passed[block], test.Negated)
			}
			passed = blocks
		}
	}
	return passed, count, nil
}

// readEach does without postings: it adds to dst those among some codes that
// have a term that a test covers.
func (s *Segment) readEach(ctx context.Context, dst bitset.Set, among []bitset.Set, key string, test filter.Test) error {
	var reader filter.Reader
	for block := 0; block < len(among) && ctx.Err() == nil; block++ {
		for i := range among[block].All() {
			position := block*s.blockCodes + i
			reader.Terms(s.metadata.at(position), key, func(term []byte) {
				if test.Covers(term) {
					dst.Add(position)
				}
			})
		}
	}
	return ctx.Err()
}
