package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/quantise"
	"github.com/engram/engram/internal/engine/simd"
)

// cosine ranks analogue codes by their correlation with the probe.
var cosine = Measure{
	NewScorer:  func() Scorer { return new(cosineScorer) },
	Weighted:   true,
	newMethods: func() []Method { return []Method{new(cosineBytes), new(cosineProjection)} },
}

type cosineScorer struct {
	unit  []float64 // the probe, at unit length
	known []float64 // 1 or 0 at each position; empty if all are known
	spare []float64

	// The methods keep these here, since they are the probe's own.
	rounded    quantise.Probe
	candidates []candidate
	projected  projectedProbe
}

func (s *cosineScorer) Reset(probe pattern.Probe, length int) {
	s.unit = flat.Resize(s.unit, length)
	pattern.Normalise(s.unit, probe.Values)
	s.known = s.known[:0]
	for t := 0; t < length && probe.Known != nil; t++ {
		s.known = append(s.known, float64(flat.Bit(probe.IsKnown(t))))
	}
	s.projected.by = nil
}

func (s *cosineScorer) partial() bool { return len(s.known) > 0 }

func (s *cosineScorer) Score(row *bank.Row) Fit { return s.scoreBefore(row, row) }

// scoreBefore is Score, but may meanwhile fetch the row that is to be scored next.
func (s *cosineScorer) scoreBefore(row, next *bank.Row) Fit {
	var correlation float64
	if row.Narrow == nil || s.partial() {
		correlation = s.correlate(row.Values(&s.spare))
	} else {
		if next.Narrow == nil {
			next = row
		}
		dot, squares := simd.CosineSums(row.Narrow, s.unit, next.Narrow)
		correlation = resolve(dot / math.Sqrt(squares))
	}
	return Fit{Score: correlation, Correlation: correlation}
}

// correlate takes values of any magnitude. They may lie in s.spare.
func (s *cosineScorer) correlate(code []float64) float64 {
	s.spare = flat.Resize(s.spare, len(code))
	if s.partial() {
		code = floats.MulTo(s.spare, code, s.known)
	}
	squares := floats.Dot(code, code)
	if !pattern.IsSafe(squares) {
		pattern.Rescale(s.spare, code)
		code = s.spare
		squares = floats.Dot(code, code)
	}
	if squares == 0 {
		return 0
	}
	return resolve(floats.Dot(s.unit, code) / math.Sqrt(squares))
}

// resolve rounds a cosine to the Resolution. Adding 0 turns −0 into 0.
func resolve(cosine float64) float64 {
	return math.RoundToEven(min(max(cosine, -1), 1)*(1/Resolution))/(1/Resolution) + 0
}

// candidate is a code that waits to be scored, and the most that it can correlate.
// The floor rises meanwhile, so that most never are.
type candidate struct {
	position int32
	most     float32
}

// maxCandidates returns how many may wait in a search for so many codes.
func maxCandidates(wanted int) int { return 512 + 4*min(wanted, 1<<12) }

func (s *cosineScorer) postpone(search *Search, position int, most float64) {
	const roundingUp = 1e-7
	s.candidates = append(s.candidates, candidate{position: int32(position), most: float32(most + roundingUp)})
	if limit := maxCandidates(search.Best.size); len(s.candidates) == limit {
		s.dropCandidates(search.Best.floor)
		if len(s.candidates) > limit/2 {
			s.rerank(search)
		}
	}
}

// dropCandidates forgets those that the floor has left behind.
func (s *cosineScorer) dropCandidates(floor float64) {
	s.candidates = slices.DeleteFunc(s.candidates, func(c candidate) bool { return float64(c.most) < floor })
}

// finish scores the last candidates of a span, the likeliest first.
func (s *cosineScorer) finish(search *Search) {
	s.dropCandidates(search.Best.floor)
	if len(s.candidates) > search.Best.wanted() {
		slices.SortFunc(s.candidates, func(a, b candidate) int { return cmp.Compare(b.most, a.most) })
	}
	s.rerank(search)
}

// rerank scores the candidates that still reach the floor.
func (s *cosineScorer) rerank(search *Search) {
	// A row takes longer to come from memory than to score, so the fetching runs this far ahead.
	const ahead = 2
	for i, c := range s.candidates {
		if float64(c.most) >= search.Best.floor {
			row := search.Part.ValuesRow(int(c.position))
			next := search.Part.ValuesRow(int(s.candidates[min(i+ahead, len(s.candidates)-1)].position))
			search.offer(int(c.position), s.scoreBefore(&row, &next))
		}
	}
	s.candidates = s.candidates[:0]
}
