package spotting

import (
	"cmp"
	"slices"
)

// sharedPart is how much of the shorter of two spans the other must cover for
// them to be one utterance. Words that follow each other share a little.
const sharedPart = 0.3

type span struct{ start, end float64 }

func (s span) length() float64 { return s.end - s.start }

func (s span) overlaps(other span) bool {
	return min(s.end, other.end)-max(s.start, other.start) >= sharedPart*min(s.length(), other.length())
}

// candidate is one reading of a stretch of the stream.
type candidate struct {
	Detection
	span
	// evidence is summed over the word where the score is averaged, so a long
	// word that fits well beats a part of itself that fits better.
	evidence float64
	// lead is the evidence that the scan had, by which it tells whether a
	// longer word that is still being said may overtake this one.
	lead float64
}

// arbiter turns overlapping candidates into one detection for each utterance.
type arbiter struct {
	threshold float64
	wanted    []string // none means all

	pending []candidate // by falling evidence
	last    *span       // of the latest winner
	settled []Detection
}

func (a *arbiter) offer(c candidate) {
	if c.Score <= 0 || c.Score < a.threshold || a.spent(c.span) {
		return
	}
	at, _ := slices.BinarySearchFunc(a.pending, c, func(p, c candidate) int {
		return cmp.Or(cmp.Compare(c.evidence, p.evidence), cmp.Compare(p.Word, c.Word))
	})
	a.pending = slices.Insert(a.pending, at, c)
}

// spent reports whether a span belongs to an utterance that has been settled.
func (a *arbiter) spent(s span) bool {
	return a.last != nil && (s.end <= a.last.end || s.overlaps(*a.last))
}

// release settles winners, in order of time, for as long as they are ready.
func (a *arbiter) release(ready func(*candidate) bool) {
	for len(a.pending) > 0 {
		winner := a.firstWinner()
		if !ready(winner) {
			return
		}
		if len(a.wanted) == 0 || slices.Contains(a.wanted, winner.Word) {
			a.settled = append(a.settled, winner.Detection)
		}
		a.last = new(winner.span)
		a.pending = slices.DeleteFunc(a.pending, func(c candidate) bool { return a.spent(c.span) })
	}
}

// firstWinner returns the earliest candidate that no stronger winner overlaps.
func (a *arbiter) firstWinner() *candidate {
	var winners []*candidate
	for i := range a.pending {
		c := &a.pending[i]
		if !slices.ContainsFunc(winners, func(w *candidate) bool { return w.overlaps(c.span) }) {
			winners = append(winners, c)
		}
	}
	return slices.MinFunc(winners, func(a, b *candidate) int { return cmp.Compare(a.end, b.end) })
}

// keep drops the candidates of all but some words, which are in order.
func (a *arbiter) keep(words []string) {
	a.pending = slices.DeleteFunc(a.pending, func(c candidate) bool {
		_, kept := slices.BinarySearch(words, c.Word)
		return !kept
	})
}

func (a *arbiter) take() (settled []Detection) {
	settled, a.settled = a.settled, nil
	return settled
}
