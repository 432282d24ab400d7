package measure

import (
	"math"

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
