package recogniser

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// DefaultThreshold is the score, on a scale from 0 to 1, at which a word is matched.
const DefaultThreshold = 0.5

// Model names a way of recognising.
type Model string

// The models.
const (
	Coincidence Model = "coincidence" // the default, for audio and for events
	Spiking     Model = "spiking"     // Wills's network, for clips only
)

// Options adjust one recognition, or one stream.
type Options struct {
	Model     Model    // empty means Coincidence
	Threshold *float64 // nil means DefaultThreshold
	Words     []string // to listen for; none means all

	// These are for Spiking.
	Seed       uint64
	CutLateral bool
}

func (o Options) threshold() float64 { return *cmp.Or(o.Threshold, new(DefaultThreshold)) }

func (o Options) passes(h hypothesis.Hypothesis) bool { return h.Score > 0 && h.Score >= o.threshold() }

// Match is a word that was heard, and when.
type Match = hypothesis.Hypothesis

// Result is the answer for one utterance.
type Result struct {
	Match      *Match                  // nil if no word reaches the threshold
	Candidates []hypothesis.Hypothesis // every word listened for, best first
}

// Recognise says which word an utterance is, if any. It listens as if only the
// words of the options, and the counter-examples, had been taught.
func (v *Vocabulary) Recognise(ctx context.Context, u *Utterance, o Options) (Result, error) {
	words, err := v.admit(ctx, u, o)
	if err != nil {
		return Result{}, err
	}
	var ranked []hypothesis.Hypothesis
	if o.Model == Spiking {
		ranked, err = v.spiking().Recognise(ctx, u.Events(Bands), o.forSpiking(words))
	} else {
		ranked, err = v.engine.recognise(ctx, u, words)
	}
	return o.result(ranked), err
}

// admit returns the words that a recognition listens for, and reserves its memory.
func (v *Vocabulary) admit(ctx context.Context, u *Utterance, o Options) ([]string, error) {
	words, err := v.listening(o)
	if err != nil {
		return nil, err
	}
	return words, ram.Reserve(ctx, int64(v.engine.clipBytes(u)))
}

// listening returns the words that options listen for, in order, and refuses one that has not been taught.
func (v *Vocabulary) listening(o Options) ([]string, error) {
	if len(o.Words) == 0 {
		return v.words, nil
	}
	for _, word := range o.Words {
		if _, found := slices.BinarySearch(v.words, word); !found {
			return nil, fault.Invalidf("words: %q has not been taught", word)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(o.Words))), nil
}

func (o Options) result(ranked []hypothesis.Hypothesis) Result {
	result := Result{Candidates: ranked}
	if len(ranked) > 0 && o.passes(ranked[0]) {
		result.Match = &ranked[0]
	}
	return result
}
