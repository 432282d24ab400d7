// Package hypothesis holds what every model of a recogniser gives: words that
// may have been heard, and the rule by which those that overlap compete.
package hypothesis

import (
	"cmp"
	"math"
	"slices"
)

// SharedPart is how much of the shorter of two spans the other must cover for
// them to be one utterance. Words that follow each other share a little.
const SharedPart = 0.3

// Span is a stretch of time, in seconds from the start of the audio or on the events' own clock.
type Span struct{ Start, End float64 }

// Length returns the seconds that the span lasts.
func (s Span) Length() float64 { return s.End - s.Start }

// Overlaps reports whether two spans are too close to hold different words.
func (s Span) Overlaps(other Span) bool {
	return min(s.End, other.End)-max(s.Start, other.Start) >= SharedPart*min(s.Length(), other.Length())
}

// Hypothesis says that a word may have been heard.
type Hypothesis struct {
	Word  string  // empty for a counter-example
	Score float64 // from 0 to 1, where 0.5 is the default threshold
	Span
	Tempo float64 // above 1 is faster than taught
}

// Ranking is a model's answer to a clip.
type Ranking struct {
	Words     []Hypothesis // one for each word that was listened for, best first
	Countered bool         // whether a counter-example fitted better than any of them
}

// Rank puts hypotheses in order of falling score, and then of word.
func Rank(hypotheses []Hypothesis) {
	slices.SortStableFunc(hypotheses, func(a, b Hypothesis) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Word, b.Word))
	})
}

// Score puts log odds on the scale from 0 to 1.
func Score(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// Review is how a new example compares with the others.
type Review struct {
	HasFellows bool       // whether its word has other examples
	Unlike     bool       // whether it is unlike them
	Rival      Hypothesis // another word that it could be taken for, or a score of 0
}
