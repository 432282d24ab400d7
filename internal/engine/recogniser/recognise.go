package recogniser

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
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

// Recognise says which word or phrase an utterance is, if any. It ranks the words as
// if only those of the options, and the counter-examples, had been taught.
func (v *Vocabulary) Recognise(ctx context.Context, u *Utterance, o Options) (Result, error) {
	words, err := v.admit(ctx, u, &o)
	if err != nil {
		return Result{}, err
	}
	if o.Model == Spiking {
		ranked, err := v.spiking().Recognise(ctx, u.Events(Bands), o.forSpiking(words))
		return o.result(u, hypothesis.Ranking{Words: ranked}), err
	}
	ranking, err := v.engine.recognise(ctx, u, words)
	if err != nil {
		return Result{}, err
	}
	result := o.result(u, ranking)
	switch {
	case len(o.Rules.Phrases) > 0:
		return v.recognisePhrase(ctx, u, &o, result)
	case len(o.Rules.Wake.Words) > 0:
		return v.recogniseAfterWake(ctx, u, &o, result)
	default:
		return result, nil
	}
}

// admit returns the words that a recognition listens for, and reserves its memory.
func (v *Vocabulary) admit(ctx context.Context, u *Utterance, o *Options) ([]string, error) {
	words, err := v.listening(o)
	if err != nil {
		return nil, err
	}
	return words, ram.Reserve(ctx, int64(v.engine.clipBytes(u)))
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
func (o *Options) result(u *Utterance, ranking hypothesis.Ranking) Result {
	result := Result{Candidates: ranking.Words}
	switch {
	case len(ranking.Words) == 0:
		result.Reason = NoWords
	case o.passes(ranking.Words[0]):
		result.Match = new(o.Rules.wordMatch(ranking.Words[0]))
	case u.silent():
		result.Reason = Silence
	case ranking.Countered:
		result.Reason = CounterExample
	default:
		result.Reason = BelowThreshold
	}
	return result
}

// read returns the best reading of an utterance that passes, or else whether a counter-example claimed any of it.
func (v *Vocabulary) read(
	ctx context.Context, u *Utterance, o *Options, patterns []phrase.Pattern,
) (best phrase.Reading, _ error) {
	if err := ram.Reserve(ctx, int64(v.engine.streamBytes(patterns))); err != nil {
		return best, err
	}
	readings, err := v.engine.decode(ctx, u, o.grammar(patterns))
	for _, r := range readings {
		if o.passesReading(r) && r.Score > best.Score && o.wants(o.Rules.phraseMatch(r)) {
			best = r
		}
		best.Countered = best.Countered || r.Countered
	}
	return best, err
}

// recognisePhrase replaces the result for single words by that for phrases.
func (v *Vocabulary) recognisePhrase(ctx context.Context, u *Utterance, o *Options, single Result) (Result, error) {
	reading, err := v.read(ctx, u, o, o.Rules.Phrases.Patterns(o.Rules.Wake.Words))
	result := Result{Candidates: single.Candidates, Reason: BelowThreshold}
	switch {
	case reading.Phrase != "":
		result.Match = new(o.Rules.phraseMatch(reading))
		result.Reason = ""
	case single.Reason == Silence:
		result.Reason = Silence
	case reading.Countered, single.Reason == CounterExample:
		result.Reason = CounterExample
	}
	return result, err
}

// recogniseAfterWake prefers the word that follows a wake word, if the utterance is those two.
func (v *Vocabulary) recogniseAfterWake(ctx context.Context, u *Utterance, o *Options, single Result) (Result, error) {
	others := slices.DeleteFunc(slices.Clone(v.words), o.Rules.wakes)
	pattern := phrase.Pattern{
		Name:     "wake",
		Prefixed: true,
		Slots:    []phrase.Slot{{Words: o.Rules.Wake.Words}, {Words: others}},
	}
	reading, err := v.read(ctx, u, o, []phrase.Pattern{pattern})
	if reading.Phrase != "" {
		single.Match = new(o.Rules.wordMatch(reading.Words[0]))
		single.Reason = ""
	}
	return single, err
}
