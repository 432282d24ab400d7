//go:build !race

package trial

import (
	"context"
	"strconv"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/engine/simd"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/corpus"
)

// engine is the recogniser with no server round it.
type engine struct {
	vocabulary *recogniser.Vocabulary
	rules      recogniser.Rules
}

func (e *engine) Teach(_ context.Context, examples []Example) error {
	var taught []*recogniser.Example
	for i, example := range examples {
		derived := recogniser.NewExample(strconv.Itoa(i), example.Word, recogniser.FromSamples(example.Sound))
		if derived.Check() == nil {
			taught = append(taught, derived)
		}
	}
	e.vocabulary = recogniser.New(recogniser.Settings{}).With(taught...)
	e.rules = recogniser.Rules{}
	return nil
}

func (e *engine) Configure(_ context.Context, phrases phrase.Set, wake []string) error {
	e.rules = recogniser.Rules{Phrases: phrases, Wake: recogniser.Wake{Words: wake, Seconds: 5}}
	return nil
}

func (e *engine) Recognise(ctx context.Context, clip corpus.Sound) (word string, matched bool, err error) {
	result, err := e.vocabulary.Recognise(ctx, recogniser.FromSamples(clip), recogniser.Options{Rules: e.rules})
	if err != nil {
		return "", false, err
	}
	if result.Match != nil {
		return result.Match.Text(), true, nil
	}
	return result.Candidates[0].Word, false, nil
}

func (e *engine) Listen(ctx context.Context, stream corpus.Sound) (detections []hypothesis.Hypothesis, _ error) {
	spotter, err := e.vocabulary.Listen(ctx, recogniser.Options{Rules: e.rules})
	if err != nil {
		return nil, err
	}
	for _, m := range append(spotter.Feed(stream), spotter.Flush()...) {
		detections = append(detections, hypothesis.Hypothesis{Word: m.Text(), Span: m.Span})
	}
	return detections, nil
}

func TestNoFigureIsWorseThanItsCeiling(t *testing.T) {
	if simd.Level() == "go" {
		t.Skip("the trials hear ten hours of audio, which needs the vector kernels")
	}
	testenv.Data(t, "training/rooms")
	for _, part := range Parts {
		t.Run(part.Name, func(t *testing.T) {
			t.Parallel()
			for _, program := range part.Needs {
				testenv.Program(t, program)
			}
			run, err := part.Prepare(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			figures, err := run(t.Context(), &engine{})
			if err != nil {
				t.Fatal(err)
			}
			wantBelowCeilings(t, figures)
		})
	}
}

func wantBelowCeilings(t *testing.T, figures []Figure) {
	t.Helper()
	for _, f := range figures {
		t.Logf("%s: %v", f.Name, f)
		if ceiling, guarded := ceilings[f.Name]; !guarded || f.Rate() > ceiling {
			t.Errorf("%q is %.2f, and may be %v", f.Name, f.Rate(), ceiling)
		}
	}
}
