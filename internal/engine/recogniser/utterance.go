package recogniser

import (
	"sync"

	"github.com/engram/engram/internal/engine/recogniser/coincidence"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/internal/engine/recogniser/spiking"
	"github.com/engram/engram/internal/fault"
)

// Utterance is one clip, of audio or of events, ready to be taught or recognised. It never changes.
type Utterance struct {
	// Audio is analysed when it is first needed, since a request needs one analysis or the other.
	samples   []float32
	recording func() *speech.Recording
	trimmed   func() ([]features.Frame, features.Word)

	pattern *coincidence.Pattern // nil for audio
	rows    []float64
}

// FromSamples takes mono samples at features.Rate, and keeps them.
func FromSamples(samples []float32) *Utterance {
	return &Utterance{
		samples:   samples,
		recording: sync.OnceValue(func() *speech.Recording { return speech.Record(samples) }),
		trimmed: sync.OnceValues(func() ([]features.Frame, features.Word) {
			frames := features.Frames(samples)
			return frames, features.FindWord(frames)
		}),
	}
}

// AudioBytesPerSecond bounds the memory that a second of an utterance takes, besides its samples.
const AudioBytesPerSecond = 3*speech.BytesPerSecond + 32<<10

// Recorder makes a counter-example's utterance from samples that are too many to hold at once.
type Recorder struct{ *speech.Recorder }

// NewRecorder returns a recorder that has heard nothing.
func NewRecorder() Recorder { return Recorder{speech.NewRecorder()} }

// Utterance ends the recording. Its result has no events.
func (r Recorder) Utterance() *Utterance {
	u := FromSamples(nil)
	u.recording = sync.OnceValue(r.Finish)
	return u
}

// FromEvents takes events in any order and on any clock.
func FromEvents(events []features.Event, s Settings) (*Utterance, error) {
	for i, e := range events {
		if err := s.Check(e); err != nil {
			return nil, fault.At(err, "events[%d]", i)
		}
	}
	return &Utterance{pattern: coincidence.NewPattern(events, s.source())}, nil
}

// FromRows takes a sensor's samples, row after row with s.Channels numbers in each, and keeps them.
func FromRows(values []float64, s Settings) (*Utterance, error) {
	if err := s.checkRows(values); err != nil {
		return nil, err
	}
	var events []features.Event
	for i := s.Channels; i < len(values); i++ {
		events = append(events, s.change(i, values[i]-values[i-s.Channels]))
	}
	return &Utterance{pattern: coincidence.NewPattern(events, s.source()), rows: values}, nil
}

// change returns the event for a rise or a fall of the ith number of some rows.
func (s Settings) change(i int, by float64) features.Event {
	e := features.Event{Channel: 2 * (i % s.Channels), Time: float64(i/s.Channels) / s.Rate, Strength: by}
	if by < 0 {
		e.Channel++
		e.Strength = -by
	}
	return e
}

// Rows returns the values that FromRows was given, which the caller must not change.
func (u *Utterance) Rows() []float64 { return u.rows }

// Seconds returns the length of the audio, or 0 for events.
func (u *Utterance) Seconds() float64 { return float64(len(u.samples)) / features.Rate }

// silent reports whether the utterance has no events, or no sound but steady noise.
func (u *Utterance) silent() bool {
	if u.pattern != nil {
		return len(u.pattern.Events()) == 0
	}
	_, word := u.trimmed()
	return word.Start == word.End
}

// FrontEnd is a way of turning audio into events.
type FrontEnd string

// The front ends. Users store their events, so neither may change.
const (
	Peaks FrontEnd = "peaks"
	Bands FrontEnd = "bands"
)

// Channels returns the number of channels that the front end's events have, or 0 if there is no such front end.
func (f FrontEnd) Channels() int {
	switch f {
	case Peaks:
		return features.Channels
	case Bands:
		return spiking.Channels
	}
	return 0
}

// Events returns the utterance's events in order of time, which the caller must not
// change: those that it was made from, or those that a front end finds in its word.
func (u *Utterance) Events(f FrontEnd) []features.Event {
	switch {
	case u.pattern != nil:
		return u.pattern.Events()
	case f == Bands:
		return spiking.BandEvents(u.trimmed())
	}
	return features.PeakEvents(u.trimmed())
}
