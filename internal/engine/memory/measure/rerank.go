package measure

import (
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
)

// candidate is an analogue code that waits to be scored, and the bounds on its
// correlation. The floor rises meanwhile, so that most never are.
type candidate struct {
	segment     *bank.Segment
	position    int
	least, most float64
}

// CandidateBytes returns about the most memory that waiting candidates take in a search for so many codes.
func CandidateBytes(wanted int) int {
	const each = 72 // in a list that grows
	return each * maxCandidates(wanted)
}

func maxCandidates(wanted int) int { return 256 + 12*min(wanted, 1<<10) }

func (s *cosineScorer) postpone(search *Search, position int, least, most float64) {
	search.Best.assure(least)
	s.candidates = append(s.candidates, candidate{search.Part.Segment, position, least, most})
	if limit := maxCandidates(search.Best.size); len(s.candidates) == limit {
		s.dropCandidates(search.Best.floor)
		if len(s.candidates) > limit/2 {
			s.finish(&search.Best)
		}
	}
}

// dropCandidates forgets those that the floor has left behind.
func (s *cosineScorer) dropCandidates(floor float64) {
	s.candidates = slices.DeleteFunc(s.candidates, func(c candidate) bool { return c.most < floor })
}

// finish scores the candidates. Those whose lower bounds made the floor go first,
// since their scores raise it past many of the others.
func (s *cosineScorer) finish(best *Ranking) {
	sure := 0
	for i, c := range s.candidates {
		if c.least >= best.floor {
			s.candidates[sure], s.candidates[i] = c, s.candidates[sure]
			sure++
		}
	}
	if sure > 0 {
		s.rerank(best, s.candidates[:sure])
		best.Sorted()
		s.candidates = slices.Delete(s.candidates, 0, sure)
	}
	s.dropCandidates(best.floor)
	s.rerank(best, s.candidates)
	s.candidates = slices.Delete(s.candidates, 0, len(s.candidates))
}

// rerank scores those that still reach the floor. A row takes longer to come from
// memory than to score, so a later one is fetched meanwhile.
func (s *cosineScorer) rerank(best *Ranking, candidates []candidate) {
	const ahead = 2
	var located [32]bank.Row
	for some := range slices.Chunk(candidates, len(located)) {
		rows := located[:len(some)]
		for i, c := range some {
			rows[i] = c.segment.ValuesRow(c.position)
		}
		for i, c := range some {
			if c.most >= best.floor {
				fit := s.scoreBefore(&rows[i], &rows[min(i+ahead, len(rows)-1)])
				best.Offer(Entry{Fit: fit, Segment: c.segment, Position: c.position})
			}
		}
	}
}
