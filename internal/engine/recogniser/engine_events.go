package recogniser

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/coincidence"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
)

type eventEngine struct {
	source coincidence.Source
	model  *coincidence.Model
}

func (v eventEngine) withExamples(examples []*Example) engine {
	patterns := make([]*coincidence.Example, len(examples))
	for i, e := range examples {
		patterns[i] = e.pattern
	}
	return eventEngine{v.source, coincidence.NewModel(v.source, patterns)}
}

// prepare has nothing to do, as an example derives its own column, and quickly.
func (eventEngine) prepare() {}

func (v eventEngine) clipBytes(u *Utterance) int { return v.model.ClipBytes(u.pattern) }

func (v eventEngine) streamBytes([]phrase.Pattern) int { return v.model.SpotterBytes() }

func (v eventEngine) recognise(ctx context.Context, u *Utterance, words []string) (hypothesis.Ranking, error) {
	return v.model.Recognise(ctx, u.pattern, words)
}

func (v eventEngine) decode(ctx context.Context, u *Utterance, g phrase.Grammar) ([]phrase.Reading, error) {
	return v.model.Decode(ctx, u.pattern, g)
}

func (v eventEngine) align(
	ctx context.Context, u *Utterance, ranked []hypothesis.Hypothesis,
) ([]hypothesis.Alignment, error) {
	words := make([]string, len(ranked))
	for i, h := range ranked {
		words[i] = h.Word
	}
	slices.Sort(words)
	return v.model.Align(ctx, u.pattern, words)
}

func (v eventEngine) review(ctx context.Context, e *Example) (hypothesis.Review, error) {
	return v.model.Review(ctx, e.pattern)
}

func (v eventEngine) listen(stream listener, g phrase.Grammar) listener {
	if stream == nil {
		return eventListener{coincidence.NewPhraser(v.model, g), v.source}
	}
	stream.(eventListener).Swap(v.model, g)
	return stream
}

type eventListener struct {
	*coincidence.Phraser
	source coincidence.Source
}

func (l eventListener) Take(e features.Event) ([]hypothesis.Hypothesis, error) {
	if err := (Settings{Channels: l.source.Channels}).Check(e); err != nil {
		return nil, err
	}
	return l.Phraser.Take(e)
}

// Feed hears nothing in samples.
func (eventListener) Feed([]float32) []hypothesis.Hypothesis { return nil }
