package recogniser

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/ram"
)

// alignerHearing is an utterance as the default model hears it.
type alignerHearing struct {
	question
	model  *model
	frames []aligner.Frame
}

func (h *alignerHearing) recognise(ctx context.Context) (Result, error) {
	ranking, err := h.model.Recognise(ctx, h.frames, h.words)
	if err != nil {
		return Result{}, err
	}
	result := h.result(ranking)
	switch {
	case len(h.Rules.Phrases) > 0:
		return h.recognisePhrase(ctx, result)
	case len(h.Rules.Wake.Words) > 0:
		return h.recogniseAfterWake(ctx, result)
	default:
		return result, nil
	}
}

// read returns the best reading of the utterance that passes. It also says whether
// a counter-example claimed any of the utterance, and whether any overran.
func (h *alignerHearing) read(ctx context.Context, patterns []phrase.Pattern) (best phrase.Reading, _ error) {
	if err := ram.Reserve(ctx, int64(h.model.DecodingBytes(patterns))); err != nil {
		return best, err
	}
	readings, err := h.model.Decode(ctx, h.frames, h.grammar(patterns))
	for _, r := range readings {
		if h.passesReading(r) && r.Score > best.Score && h.wants(h.Rules.phraseMatch(r)) {
			best = r
		}
		best.Countered = best.Countered || r.Countered
		if r.Overrun != nil {
			best.Overrun = r.Overrun
		}
	}
	return best, err
}

// recognisePhrase replaces the result for single words by that for phrases.
func (h *alignerHearing) recognisePhrase(ctx context.Context, single Result) (Result, error) {
	reading, err := h.read(ctx, h.Rules.Phrases.Patterns(h.Rules.Wake.Words))
	result := Result{Candidates: single.Candidates, Reason: BelowThreshold}
	switch {
	case reading.Phrase != "":
		result.Match = new(h.Rules.phraseMatch(reading))
		result.Reason = ""
	case single.Reason == Silence:
		result.Reason = Silence
	case reading.Overrun != nil:
		result.Reason = TooLong
	case reading.Countered, single.Reason == CounterExample:
		result.Reason = CounterExample
	}
	return result, err
}

// recogniseAfterWake prefers the word that follows a wake word, if the utterance is those two.
func (h *alignerHearing) recogniseAfterWake(ctx context.Context, single Result) (Result, error) {
	others := slices.DeleteFunc(slices.Clone(h.vocabulary.words), h.Rules.wakes)
	pattern := phrase.Pattern{
		Name:     "wake",
		Prefixed: true,
		Slots:    []phrase.Slot{{Words: h.Rules.Wake.Words}, {Words: others}},
	}
	reading, err := h.read(ctx, []phrase.Pattern{pattern})
	if reading.Phrase != "" {
		single.Match = new(h.Rules.wordMatch(reading.Words[0]))
		single.Reason = ""
	}
	return single, err
}
