// Package phrase says which strings of taught words are commands.
package phrase

import (
	"maps"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// Step takes from Min to Max of its words, one after another.
type Step struct {
	Words    []string
	Min, Max int
}

// Set holds phrases by name. A phrase is a list of steps.
type Set map[string][]Step

// Names returns the names in order, which is also the order in which phrases that take the same words win.
func (s Set) Names() []string { return slices.Sorted(maps.Keys(s)) }

// Slot is a place for one word.
type Slot struct {
	Words    []string
	Optional bool
}

// Pattern is a phrase with its repeats written out.
type Pattern struct {
	Name  string
	Slots []Slot
	// Prefixed says that the first slot is for a wake word, which is no part of the phrase.
	Prefixed bool
}

// Patterns returns the phrases in order of name. Each may start with one of some wake words.
func (s Set) Patterns(wake []string) (patterns []Pattern) {
	for _, name := range s.Names() {
		p := Pattern{Name: name, Prefixed: len(wake) > 0}
		if p.Prefixed {
			p.Slots = append(p.Slots, Slot{Words: wake, Optional: true})
		}
		for _, step := range s[name] {
			for i := range step.Max {
				p.Slots = append(p.Slots, Slot{Words: step.Words, Optional: i >= step.Min})
			}
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// Grammar is what an engine needs to read utterances as phrases. With no patterns it reads none.
type Grammar struct {
	Patterns    []Pattern
	PassesWhole func(Reading) bool
	// Wakes reports whether a hypothesis is a wake word that passes, and so starts an utterance.
	Wakes func(hypothesis.Hypothesis) bool
}

// Reading is an utterance that has been read as a pattern.
type Reading struct {
	Phrase string // empty if the utterance is best explained by something else
	// Countered says that this something is a counter-example.
	Countered bool
	Score     float64
	Words     []hypothesis.Hypothesis // without any wake word
	// Wake is the wake word that the utterance began with, if any.
	Wake *hypothesis.Hypothesis
	// Overrun is the start of an utterance that went on too long to be read, and nothing else is then set.
	Overrun *hypothesis.Span
}

// Span returns the time from the first word's start to the last word's end. There must be a word.
func (r Reading) Span() hypothesis.Span {
	return hypothesis.Span{Start: r.Words[0].Start, End: r.Words[len(r.Words)-1].End}
}
