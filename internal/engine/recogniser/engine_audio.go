package recogniser

import (
	"context"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/internal/fault"
)

type audioEngine struct{ model *speech.Model }

func (a audioEngine) holding(examples []*Example) engine {
	byWord := map[string][]*speech.Example{}
	for _, e := range examples {
		byWord[e.Word] = append(byWord[e.Word], e.sound)
	}
	return audioEngine{speech.NewModel(byWord, a.model)}
}

func (a audioEngine) prepare() { a.model.Prepare() }

func (a audioEngine) clipBytes(*Utterance) int { return a.model.WorkingBytes() }

func (a audioEngine) streamBytes() int { return a.model.WorkingBytes() }

func (a audioEngine) recognise(ctx context.Context, u *Utterance, words []string) ([]hypothesis.Hypothesis, error) {
	return a.model.Recognise(ctx, u.recording(), words)
}

func (a audioEngine) align(ctx context.Context, u *Utterance, ranked []hypothesis.Hypothesis) ([]hypothesis.Alignment, error) {
	return a.model.Align(ctx, u.recording(), ranked)
}

func (a audioEngine) review(ctx context.Context, e *Example) (hypothesis.Review, error) {
	return a.model.Review(ctx, e.Word, e.sound)
}

func (a audioEngine) listen(stream listener, _ func(hypothesis.Hypothesis) bool) listener {
	if stream == nil {
		return audioListener{speech.NewSpotter(a.model)}
	}
	stream.(audioListener).Swap(a.model)
	return stream
}

type audioListener struct{ *speech.Spotter }

func (audioListener) Take(features.Event) ([]hypothesis.Hypothesis, error) {
	return nil, fault.Invalidf("the recogniser hears audio, not events")
}
