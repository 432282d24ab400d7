package hypothesis

import (
	"cmp"
	"slices"
)

// Claim is one reading of a stretch of a stream, with what its model needs to know of it later.
type Claim[T any] struct {
	Word string
	Span
	// Evidence is summed over the word, so a long word that fits well beats a
	// part of itself that fits better.
	Evidence float64
	Detail   T
}

// Arbiter reduces overlapping claims to one winner for each utterance. The zero value is ready to use.
type Arbiter[T any] struct {
	pending []Claim[T] // by falling evidence
	last    *Span      // of the latest winner
	winners []int      // scratch
}

// Offer enters a claim, unless its utterance has been settled.
func (a *Arbiter[T]) Offer(c Claim[T]) {
	if a.Spent(c.Span) {
		return
	}
	at, _ := slices.BinarySearchFunc(a.pending, c, func(p, c Claim[T]) int {
		return cmp.Or(cmp.Compare(c.Evidence, p.Evidence), cmp.Compare(p.Word, c.Word))
	})
	a.pending = slices.Insert(a.pending, at, c)
}

// Spent reports whether a span belongs to an utterance that has been settled.
func (a *Arbiter[T]) Spent(s Span) bool {
	return a.last != nil && (s.End <= a.last.End || s.Overlaps(*a.last))
}

// Leader returns the earliest claim that no stronger winner overlaps, if any is pending.
func (a *Arbiter[T]) Leader() (leader Claim[T], found bool) {
	a.winners = a.winners[:0]
	for i, c := range a.pending {
		if slices.ContainsFunc(a.winners, func(w int) bool { return a.pending[w].Overlaps(c.Span) }) {
			continue
		}
		a.winners = append(a.winners, i)
		if !found || c.End < leader.End {
			leader = c
			found = true
		}
	}
	return leader, found
}

// Pending returns the claims that are not yet settled, strongest first. The caller must not change them.
func (a *Arbiter[T]) Pending() []Claim[T] { return a.pending }

// Settle makes the leader's span final, and drops the claims that it beat.
func (a *Arbiter[T]) Settle(leader Span) {
	a.last = &leader
	a.Withdraw(func(c Claim[T]) bool { return a.Spent(c.Span) })
}

// Withdraw drops the claims that pass a test.
func (a *Arbiter[T]) Withdraw(test func(Claim[T]) bool) {
	a.pending = slices.DeleteFunc(a.pending, test)
}
