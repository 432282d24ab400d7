// Package words recognises taught words by the coincidence of their events.
//
// The principle is Wills's: a word is a set of events, each of which starts a
// decaying current, and the currents meet only if the events come in the taught
// order and spacing, at any tempo. Such a meeting is a vote for a straight line,
// t_heard = a·t_taught + b. A recognition has four steps:
//
//  1. Coincidence. Each example is a column. Its segments each find their own
//     line through the heard events, and are chained (column.go, chain.go).
//  2. Matched filter. For audio, the columns that respond most are chained again
//     on the frames themselves (filter.go, hearing.go).
//  3. Read-out. Ridge regression over that shortlist picks a word (readout.go).
//  4. Verdict. Its score compares its similarity with a bar that is set from its
//     own examples and its rivals (verdict.go).
//
// For audio, a close call in either of the last two gets a second opinion, from
// the phones along the matched filter's chain (opinion.go).
//
// A frame here is 20 ms of audio, or twice the resolution of events. Teaching
// trains nothing: all that is derived from examples is derived when first needed, and
// depends only on the examples that a [Vocabulary] holds.
package words
