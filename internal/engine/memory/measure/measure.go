// Package measure says how a probe is compared with a network's codes.
//
// A measure needs only a [Scorer], and then works at once, by scoring every code.
// It gets faster as it gains a [Method]: a way to rule out most of a segment's codes
// without scoring them. Every method is exact. Package search chooses among them.
package measure

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

// measures lists them all, by the kind of code and the name.
var measures = map[key]*Measure{
	{pattern.Binary, pattern.Correlation}:   &hamming,
	{pattern.Analogue, pattern.Correlation}: &cosine,
	{pattern.Binary, pattern.Tanimoto}:      &tanimoto,
}

type key struct {
	kind pattern.Kind
	name pattern.Measure
}

// For returns the measure of a network, or nil if its kind has none of that name.
func For(shape pattern.Shape) *Measure { return measures[key{shape.Kind, shape.Measure}] }

// Check refuses a shape that has no measure.
func Check(shape pattern.Shape) error {
	if For(shape) != nil {
		return nil
	}
	var names []string
	for known := range measures {
		if known.kind == shape.Kind {
			names = append(names, known.name.String())
		}
	}
	slices.Sort(names)
	return fault.Invalidf("measure: a network of kind %s takes one of %q, not %.40q", shape.Kind, names, shape.Measure)
}

// Measure is one way to compare probes with codes.
type Measure struct {
	// NewScorer returns a scorer that has no probe yet.
	NewScorer func() Scorer
	// Weighted says that a probe's positions may differ in weight.
	Weighted bool
	// newMethods, if set, returns the measure's own methods.
	newMethods func() []Method
}

// NewMethods returns all the methods that serve the measure, for one goroutine.
// The first scores every code, and serves any search.
func (m *Measure) NewMethods() []Method {
	methods := []Method{new(everyRow)}
	if m.newMethods != nil {
		methods = append(methods, m.newMethods()...)
	}
	return methods
}

// Resolution is the step to which a correlation is rounded if values went into
// it, so that codes which ought to tie are not told apart by rounding noise. A
// score that falls short of a bound by less is taken to lie on it.
const Resolution = 1e-12

// Fit is how well a code fits a probe, over the probe's known positions.
type Fit struct {
	// Score is what codes are ranked by: the network's measure. It is from −1 to 1.
	Score float64
	// Correlation is the cosine, or 0 if the code is 0 at all the known positions.
	Correlation float64
	// Distance counts the positions whose signs differ. It is 0 in an analogue network.
	Distance int
}

// Scorer compares one probe with codes. It is for one goroutine at a time.
type Scorer interface {
	// Reset takes up a probe, reusing the scorer's memory.
	Reset(probe pattern.Probe, length int)
	Score(row *bank.Row) Fit
}

// Compare returns the fit that a search would give to a code.
func Compare(shape pattern.Shape, probe pattern.Probe, code bank.Code) Fit {
	scorer := For(shape).NewScorer()
	scorer.Reset(probe, shape.Length)
	return scorer.Score(code.Row())
}

// Search is the search for one probe, under way.
type Search struct {
	Scorer Scorer
	Best   Ranking
	// Part is the segment that the search has come to, as its snapshot sees it.
	Part *bank.Part
}

// Finish offers any codes that the methods have left waiting. Call it after the last span.
func (s *Search) Finish() {
	if scorer, ok := s.Scorer.(interface{ finish(*Ranking) }); ok {
		scorer.finish(&s.Best)
	}
}

// Span is the blocks [From, To) of a segment.
type Span struct {
	*bank.Segment
	From, To int
}

// Work counts the steps of some kinds that a method takes. Each method has kinds of its own.
type Work [4]float64

// Method finds the codes of a segment that may be among a search's best.
// It holds scratch memory, so it is for one goroutine at a time.
type Method interface {
	// Name is the method's key in the table of costs.
	Name() string
	// Work estimates one search's share of the steps through its whole part, if no code
	// that scores under the floor is wanted and so many searches go together. It reports
	// false if the method cannot serve the search.
	Work(s *Search, floor float64, company int) (Work, bool)
	// Run offers each search all the span's live codes that may reach its floor, each once.
	// It may give up on some searches, offering them nothing, and returns those.
	Run(ctx context.Context, searches []*Search, span Span) (givenUp []*Search)
}

// Indexed is a method that is quick only once something has been built for a segment.
type Indexed interface {
	Method
	// Ready reports whether that has been built. Run must not need it for exactness: it may be dropped at any time.
	Ready(p *bank.Part) bool
	// BuildWork estimates the steps of building it. The part is one of the codes'.
	BuildWork(codes *bank.Snapshot, p *bank.Part) Work
	// Build builds it, if the budget has room.
	Build(codes *bank.Snapshot, p *bank.Part)
	// Earn is [bank.Derived.Earn] for it.
	Earn(codes *bank.Snapshot, p *bank.Part, share float64)
}

// MinIndexedCodes is the fewest that a segment is indexed for. A scan of fewer is lost in a request's other work.
const MinIndexedCodes = 1 << 12
