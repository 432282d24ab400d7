package recogniser

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/fault"
)

// Reason says why nothing was matched.
type Reason string

// The reasons.
const (
	NoWords        Reason = "no_words"
	Silence        Reason = "silence"
	CounterExample Reason = "counter_example"
	BelowThreshold Reason = "below_threshold"
	TooLong        Reason = "too_long" // An utterance went on too long to be read as a phrase.
)

// Result is the answer for one utterance.
type Result struct {
	Match      *Match // nil if there is a Reason
	Reason     Reason
	Candidates []hypothesis.Hypothesis // every word listened for, best first
}

// Outcome returns "matched" or "no_match", as answers and metrics spell it.
func (r Result) Outcome() string {
	if r.Match == nil {
		return "no_match"
	}
	return "matched"
}

// Recognise says which word or phrase an utterance is, if any. Only the words of
// the options, and the counter-examples, compete for it.
func (v *Vocabulary) Recognise(ctx context.Context, u *Utterance, o Options) (Result, error) {
	h, err := v.hear(ctx, u, &o)
	if err != nil {
		return Result{}, err
	}
	return h.recognise(ctx)
}

// hearing is one utterance as one of the models hears it.
type hearing interface {
	recognise(context.Context) (Result, error)
	trace(context.Context) (Trace, error)
}

// question is what a hearing is asked.
type question struct {
	*Options
	vocabulary *Vocabulary
	utterance  *Utterance
	words      []string // that are listened for, in order
}

// hear gives an utterance to the model that the options name, and reserves its memory.
func (v *Vocabulary) hear(ctx context.Context, u *Utterance, o *Options) (hearing, error) {
	words, err := v.listening(o)
	if err != nil {
		return nil, err
	}
	q := question{Options: o, vocabulary: v, utterance: u, words: words}
	if o.Model == Spiking {
		return newSpikingHearing(q)
	}
	frames, err := v.model().hear(ctx, u)
	return &alignerHearing{question: q, model: v.model(), frames: frames}, err
}

// listening returns the words that options listen for, in order, and refuses one that has not been taught.
func (v *Vocabulary) listening(o *Options) ([]string, error) {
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

// result matches the best word, if it passes.
func (q *question) result(ranking hypothesis.Ranking) Result {
	result := Result{Candidates: ranking.Words}
	switch {
	case len(ranking.Words) == 0:
		result.Reason = NoWords
	case q.passes(ranking.Words[0]):
		result.Match = new(q.Rules.wordMatch(ranking.Words[0]))
	case q.utterance.silent():
		result.Reason = Silence
	case ranking.Countered:
		result.Reason = CounterExample
	default:
		result.Reason = BelowThreshold
	}
	return result
}
