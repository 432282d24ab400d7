package memory

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
)

// Outcome says how a recall ended.
type Outcome string

// The outcomes. With default options only the first three occur.
const (
	Matched       Outcome = "matched"        // on the one nearest code
	Ambiguous     Outcome = "ambiguous"      // codes tie for best, and pass the rule
	NoMatch       Outcome = "no_match"       // nothing passes the rule
	OtherCode     Outcome = "other_code"     // on a stored code that is not the nearest
	Inverted      Outcome = "inverted"       // on a code's negative
	Spurious      Outcome = "spurious"       // on a state that is not stored
	Oscillating   Outcome = "oscillating"    // in a cycle
	MaxIterations Outcome = "max_iterations" // still moving
)

// Reason says why an outcome is NoMatch.
type Reason string

// The reasons.
const (
	Empty       Reason = "empty"         // no code takes part
	OutOfBounds Reason = "out_of_bounds" // the nearest code lies outside the bounds
	Chance      Reason = "chance"        // a stranger could have fitted as well
)

// Result is the answer to one probe.
type Result struct {
	Outcome Outcome
	// Reason is set if the outcome is NoMatch.
	Reason     Reason
	Iterations int
	// Period is the length of the cycle, if the outcome is Oscillating.
	Period int
	// SettledOn is the code's id, if the outcome is OtherCode or Inverted.
	SettledOn string
	// Candidates are the exact best codes within the bounds.
	Candidates []search.Hit
	// Nearest is the first candidate's code.
	Nearest bank.Code
	// Shifted says that the options have a max_shift, so each candidate's Shift counts.
	Shifted bool
	// Truncated says that more codes lie within the bounds than are listed.
	Truncated bool
	// FalseMatchProbability is that of the first candidate, if it is the match or the reason is Chance.
	FalseMatchProbability float64
	// Group is the match's value under the key of group_by, as JSON. It is nil without group_by.
	Group jsontext.Value
	// State is the last state, if the options have dynamics.
	State *pattern.Spelling
}

// Match returns the recalled code, or the first of those that tie.
func (r *Result) Match() (hit search.Hit, ok bool) {
	if r.Outcome != Matched && r.Outcome != Ambiguous {
		return search.Hit{}, false
	}
	return r.Candidates[0], true
}

func (r *Result) reject(reason Reason) {
	r.Outcome = NoMatch
	r.Reason = reason
}

// settle records where a net came to rest. id names the code that classify found.
func (r *Result) settle(outcome Outcome, iterations int, id func() string) {
	r.Outcome = outcome
	r.Iterations = iterations
	switch outcome {
	case Oscillating:
		r.Period = cyclePeriod
	case OtherCode, Inverted:
		r.SettledOn = id()
	default:
	}
}

// spell writes a state as hex if it is all ±1, and otherwise as a copy of its values.
func spell(state []float64) *pattern.Spelling {
	for _, value := range state {
		if value != 1 && value != -1 {
			return &pattern.Spelling{Values: append([]float64(nil), state...)}
		}
	}
	return new(pattern.Spell(len(state), appendSigns(nil, state), nil))
}
