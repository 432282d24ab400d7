package recogniser

import (
	"context"
	"maps"
	"slices"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/sensor"
	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// mostFramesBytes bounds the frames of a clip of events or samples.
const mostFramesBytes = 256 << 20

// model is a vocabulary as the aligner hears it. It never changes.
type model struct {
	*aligner.Model
	framed map[*Example]*aligner.Example

	// A sensor's front end is calibrated on a few of the examples. It is nil for audio, and while no word is taught.
	frontEnd *sensor.FrontEnd
	basis    [][]sensor.Clip
}

// newModel takes examples in order of id. It keeps what still holds of an earlier model, which may be nil.
func newModel(examples []*Example, earlier *model) *model {
	if earlier == nil {
		earlier = &model{}
	}
	m := &model{framed: make(map[*Example]*aligner.Example, len(examples)), basis: basisOf(examples)}
	if slices.EqualFunc(m.basis, earlier.basis, slices.Equal) {
		m.frontEnd = earlier.frontEnd
	} else {
		earlier = &model{}
		if len(m.basis) > 0 {
			m.frontEnd = sensor.Calibrate(m.basis)
		}
	}

	framed := make([]*aligner.Example, len(examples))
	// Every user of the model shares the result, so none of them may cancel it.
	_ = parallel.Do(context.Background(), len(examples), func(_, i int) {
		if framed[i] = earlier.framed[examples[i]]; framed[i] == nil {
			framed[i] = m.frame(examples[i])
		}
	})
	byWord := map[string][]*aligner.Example{}
	for i, e := range examples {
		if framed[i] != nil {
			m.framed[e] = framed[i]
			byWord[e.Word] = append(byWord[e.Word], framed[i])
		}
	}
	tuning := speech.Tuning
	if m.frontEnd != nil {
		tuning = m.frontEnd.Tuning
	}
	m.Model = aligner.NewModel(tuning, byWord, earlier.Model)
	return m
}

// basisOf returns the examples that a sensor's front end is calibrated on: the first few of the first
// few words, in order of id. Ids are as good as random, so a new example seldom changes a large vocabulary's.
func basisOf(examples []*Example) (basis [][]sensor.Clip) {
	byWord := map[string][]sensor.Clip{}
	for _, e := range examples {
		if e.clip == nil || e.Word == "" || e.clip.Empty() {
			continue
		}
		clips := byWord[e.Word]
		if len(clips) < sensor.CalibrationExamples && (clips != nil || len(byWord) < sensor.CalibrationWords) {
			byWord[e.Word] = append(clips, e.clip)
		}
	}
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		basis = append(basis, byWord[word])
	}
	return basis
}

// frame returns an example as the aligner takes it, or nil if there is no front end for it.
func (m *model) frame(e *Example) *aligner.Example {
	switch {
	case e.sound != nil:
		return e.sound.Example
	case m.frontEnd == nil:
		return nil
	case e.Word == "":
		return m.frontEnd.CounterExample(e.ID, e.clip)
	}
	return m.frontEnd.Example(e.ID, e.clip)
}

// hear returns the frames of an utterance, and reserves the memory that they and a search of them take.
func (m *model) hear(ctx context.Context, u *Utterance) ([]aligner.Frame, error) {
	if u.clip == nil {
		return u.spoken(), ram.Reserve(ctx, int64(m.WorkingBytes()))
	}
	if m.frontEnd == nil {
		return nil, nil
	}
	bytes := m.frontEnd.FramesBytes(u.clip)
	if bytes > mostFramesBytes {
		return nil, fault.New(fault.TooLarge,
			"the clip is %.1f times too long beside the taught words: send it as a stream",
			float64(bytes)/mostFramesBytes)
	}
	if err := ram.Reserve(ctx, int64(bytes+m.WorkingBytes())); err != nil {
		return nil, err
	}
	return m.frontEnd.Frames(u.clip), nil
}
