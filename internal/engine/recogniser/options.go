package recogniser

import (
	"cmp"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
)

// DefaultThreshold is the score, on a scale from 0 to 1, at which a word is matched.
const DefaultThreshold = 0.5

// Model names a way of recognising.
type Model string

// The models.
const (
	Coincidence Model = "coincidence" // the default, for audio and for events
	Spiking     Model = "spiking"     // Wills's network, for single words in clips
)

// Options adjust one recognition, or one stream.
type Options struct {
	Rules     Rules    // the recogniser's
	Model     Model    // empty means Coincidence
	Threshold *float64 // overrides every threshold of the rules
	Words     []string // to listen for; none means all
	// EachWord makes a stream report every word on its own, whatever the phrases and the wake words.
	EachWord bool

	// These are for Spiking.
	Seed       uint64
	CutLateral bool
}

// threshold returns the least score of a word, or of a phrase if the word is empty.
func (o *Options) threshold(word string) float64 {
	return *cmp.Or(o.Threshold, o.Rules.Words[word].Threshold, o.Rules.Threshold, new(DefaultThreshold))
}

func (o *Options) passes(h hypothesis.Hypothesis) bool {
	return h.Score > 0 && h.Score >= o.threshold(h.Word)
}

// passesReading judges a phrase as a whole. A word in it is judged alone only if it
// has a threshold of its own.
func (o *Options) passesReading(r phrase.Reading) bool {
	falls := func(h hypothesis.Hypothesis) bool { return o.Rules.Words[h.Word].Threshold != nil && !o.passes(h) }
	least := o.threshold("")
	if len(r.Words) == 1 {
		// A lone word, such as one that follows a wake word, may be given a lower threshold too.
		least = min(least, o.threshold(r.Words[0].Word))
	}
	return r.Phrase != "" && r.Score > 0 && r.Score >= least && !slices.ContainsFunc(r.Words, falls)
}

// wants reports whether every word of a match is listened for.
func (o *Options) wants(m Match) bool {
	if m.Phrase != "" {
		return !slices.ContainsFunc(m.Words, func(w Match) bool { return !o.wants(w) })
	}
	return len(o.Words) == 0 || slices.Contains(o.Words, m.Word)
}

// grammar returns what an engine needs to read some patterns.
func (o *Options) grammar(patterns []phrase.Pattern) phrase.Grammar {
	return phrase.Grammar{
		Patterns:    patterns,
		PassesWhole: o.passesReading,
		Wakes:       func(h hypothesis.Hypothesis) bool { return o.Rules.wakes(h.Word) && o.passes(h) },
	}
}
