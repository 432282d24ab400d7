// Package coincidence recognises words that are patterns of timed events.
//
// The principle is Wills's: each event starts a decaying current, and the
// currents meet only if the events come in the taught order and spacing, at any
// tempo. A clip is recognised in three steps:
//
//  1. Coincidence. Each example is a column, whose segments package chain lines
//     up with the heard events (column.go, comparison.go).
//  2. Read-out. Ridge regression over the 30 best columns picks a word (readout.go).
//  3. Verdict. The word's coincidence is held against a bar that is set from its
//     own examples, its rivals and chance, and scores 0.5 there (verdict.go).
//
// In a stream, events vote at 19 tempos for the moments at which a column's currents
// would meet (detector.go, tally.go), and the events of each meeting are recognised as a clip.
//
// A frame here is twice the resolution of the events.
package coincidence
