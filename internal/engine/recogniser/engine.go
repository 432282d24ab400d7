package recogniser

import (
	"context"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
)

// engine is the default model for one kind of input. The words that it is given are taught, and in order.
type engine interface {
	// withExamples returns an engine for other examples, which are in order of id.
	withExamples(examples []*Example) engine
	prepare()
	// clipBytes and streamBytes bound the working memory of hearing an utterance, and of an open stream.
	clipBytes(u *Utterance) int
	streamBytes(patterns []phrase.Pattern) int
	recognise(ctx context.Context, u *Utterance, words []string) (hypothesis.Ranking, error)
	// decode returns the readings of an utterance, which include all that pass.
	decode(ctx context.Context, u *Utterance, g phrase.Grammar) ([]phrase.Reading, error)
	// align returns how the examples that respond most lie in the utterance, best first.
	align(ctx context.Context, u *Utterance, ranked []hypothesis.Hypothesis) ([]hypothesis.Alignment, error)
	review(ctx context.Context, e *Example) (hypothesis.Review, error)
	// listen starts a stream, or carries on one that is not nil and that an engine of its kind started.
	listen(stream listener, g phrase.Grammar) listener
}

// listener is an engine's state in one stream. Feed, Take and Flush return the words that they settle.
type listener interface {
	Feed(samples []float32) []hypothesis.Hypothesis
	Take(features.Event) ([]hypothesis.Hypothesis, error)
	Flush() []hypothesis.Hypothesis
	// Readings returns the phrases that have passed since it was last called.
	Readings() []phrase.Reading
	Seconds() float64
}
