package recogniser

import (
	"context"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/internal/fault"
)

type audioEngine struct{ model *speech.Model }

func (a audioEngine) withExamples(examples []*Example) engine {
	byWord := map[string][]*speech.Example{}
	for _, e := range examples {
		byWord[e.Word] = append(byWord[e.Word], e.sound)
	}
	return audioEngine{speech.NewModel(byWord, a.model)}
}

func (a audioEngine) prepare() { a.model.Prepare() }

func (a audioEngine) clipBytes(*Utterance) int { return a.model.WorkingBytes() }

func (a audioEngine) streamBytes(patterns []phrase.Pattern) int {
	return a.model.WorkingBytes() + a.model.DecodingBytes(patterns)
}

func (a audioEngine) recognise(ctx context.Context, u *Utterance, words []string) (hypothesis.Ranking, error) {
	return a.model.Recognise(ctx, u.recording(), words)
}

func (a audioEngine) decode(ctx context.Context, u *Utterance, g phrase.Grammar) ([]phrase.Reading, error) {
	return a.model.Decode(ctx, u.recording(), g)
}

func (a audioEngine) align(
	ctx context.Context, u *Utterance, ranked []hypothesis.Hypothesis,
) ([]hypothesis.Alignment, error) {
	return a.model.Align(ctx, u.recording(), ranked)
}

func (a audioEngine) review(ctx context.Context, e *Example) (hypothesis.Review, error) {
	return a.model.Review(ctx, e.Word, e.sound)
}

func (a audioEngine) listen(stream listener, g phrase.Grammar) listener {
	if stream == nil {
		return audioListener{speech.NewSpotter(a.model, g)}
	}
	stream.(audioListener).Swap(a.model, g)
	return stream
}

type audioListener struct{ *speech.Spotter }

func (audioListener) Take(features.Event) ([]hypothesis.Hypothesis, error) {
	return nil, fault.Invalidf("the recogniser hears audio, not events")
}
