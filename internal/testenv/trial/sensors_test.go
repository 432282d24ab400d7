//go:build !race

package trial

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/simd"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/sensors"
)

// sensorEngine is a recogniser of events or samples with no server round it.
type sensorEngine struct {
	settings   recogniser.Settings
	vocabulary *recogniser.Vocabulary
}

func (e *sensorEngine) utterance(take sensors.Take) (*recogniser.Utterance, error) {
	if e.settings.Samples() {
		return recogniser.FromRows(slices.Concat(take.Rows...), e.settings)
	}
	return recogniser.FromEvents(take.Events, e.settings)
}

func (e *sensorEngine) Teach(_ context.Context, s sensors.Sensor, examples []sensors.Take) error {
	e.settings = recogniser.Settings{Channels: s.Channels, Rate: s.Rate}
	e.vocabulary = recogniser.New(e.settings)
	for i, take := range examples {
		u, err := e.utterance(take)
		if err != nil {
			return err
		}
		e.vocabulary = e.vocabulary.With(recogniser.NewExample(strconv.Itoa(i), take.Word, u))
	}
	return nil
}

func (e *sensorEngine) Recognise(ctx context.Context, clip sensors.Take) (word string, matched bool, _ error) {
	u, err := e.utterance(clip)
	if err != nil {
		return "", false, err
	}
	result, err := e.vocabulary.Recognise(ctx, u, recogniser.Options{})
	if err != nil {
		return "", false, err
	}
	return result.Candidates[0].Word, result.Match != nil, nil
}

func (e *sensorEngine) Listen(ctx context.Context, stream sensors.Take) (detections []hypothesis.Hypothesis, _ error) {
	spotter, err := e.vocabulary.Listen(ctx, recogniser.Options{})
	if err != nil {
		return nil, err
	}
	matches, err := spotter.Rows(slices.Concat(stream.Rows...))
	for _, m := range append(matches, spotter.Flush()...) {
		detections = append(detections, m.Hypothesis)
	}
	return detections, err
}

func TestNoFigureOfASensorIsWorseThanItsCeiling(t *testing.T) {
	if simd.Level() == "go" {
		t.Skip("the trials hear thousands of clips, which needs the vector kernels")
	}
	testenv.Data(t, "gestures")
	spoken, spokenErr := SpokenInputs()
	gestures, gesturesErr := GestureInputs(6)
	if err := errors.Join(spokenErr, gesturesErr); err != nil {
		t.Fatal(err)
	}
	for _, input := range slices.Concat(spoken, gestures, KnockInputs(40)) {
		t.Run(input.Name, func(t *testing.T) {
			t.Parallel()
			wrong, missed, accepted, err := input.Measure(t.Context(), &sensorEngine{})
			figures := []Figure{wrong, missed, accepted}
			if err == nil && input.Sessions[0].Rate > 0 {
				var alarms Figure
				missed, alarms, err = input.MeasureStreams(t.Context(), &sensorEngine{})
				figures = append(figures, missed, alarms)
			}
			if err != nil {
				t.Fatal(err)
			}
			wantBelowCeilings(t, figures)
		})
	}
}
