package recogniser

import (
	"sync"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/sensor"
	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/internal/engine/recogniser/spiking"
	"github.com/engram/engram/internal/fault"
)

// Utterance is one clip, of audio, events or samples, ready to be taught or recognised. It never changes.
type Utterance struct {
	// Audio is analysed when it is first needed, since a request needs one analysis or the other.
	samples []float32
	spoken  func() []aligner.Frame
	trimmed func() ([]features.Frame, features.Word)

	clip sensor.Clip // nil for audio
}

// FromSamples takes audio as mono samples at features.Rate, and keeps them.
func FromSamples(samples []float32) *Utterance {
	return &Utterance{
		samples: samples,
		spoken:  sync.OnceValue(func() []aligner.Frame { return speech.Frames(samples) }),
		trimmed: sync.OnceValues(func() ([]features.Frame, features.Word) {
			frames := features.Frames(samples)
			return frames, features.FindWord(frames)
		}),
	}
}

// AudioBytesPerSecond bounds the memory that a second of an utterance takes, besides its samples.
var AudioBytesPerSecond = 3*speech.BytesPerSecond + 32<<10

// Recorder makes a counter-example's utterance from audio that is too long to hold at once.
type Recorder struct {
	stream *speech.Stream
	frames []aligner.Frame
}

// NewRecorder returns a recorder that has heard nothing.
func NewRecorder() *Recorder { return &Recorder{stream: speech.NewStream()} }

// Feed takes the next samples.
func (r *Recorder) Feed(samples []float32) { r.frames = r.stream.Feed(r.frames, samples) }

// Utterance ends the recording. Its result has no events.
func (r *Recorder) Utterance() *Utterance {
	u := FromSamples(nil)
	u.spoken = sync.OnceValue(func() []aligner.Frame { return r.stream.Finish(r.frames) })
	return u
}

// FromEvents takes events in any order and on any clock.
func FromEvents(events []features.Event, s Settings) (*Utterance, error) {
	for i, e := range events {
		if err := s.Check(e); err != nil {
			return nil, fault.At(err, "events[%d]", i)
		}
	}
	return &Utterance{clip: sensor.NewEvents(events, s.Channels, s.resolution())}, nil
}

// FromRows takes a sensor's samples, row after row with s.Channels numbers in each, and keeps them.
func FromRows(values []float64, s Settings) (*Utterance, error) {
	if err := s.checkRows(values); err != nil {
		return nil, err
	}
	return &Utterance{clip: sensor.NewSamples(values, s.Channels, s.Rate)}, nil
}

// Rows returns the values that FromRows was given, which the caller must not change.
func (u *Utterance) Rows() []float64 {
	if samples, ok := u.clip.(*sensor.Samples); ok {
		return samples.All()
	}
	return nil
}

// Seconds returns the length of the audio or the samples, or 0 for events.
func (u *Utterance) Seconds() float64 {
	if samples, ok := u.clip.(*sensor.Samples); ok {
		return samples.Whole().End
	}
	return float64(len(u.samples)) / features.Rate
}

// silent reports whether the utterance has no events, no movement, or no sound but steady noise.
func (u *Utterance) silent() bool {
	if u.clip != nil {
		return u.clip.Empty()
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
	switch clip := u.clip.(type) {
	case *sensor.Events:
		return clip.All()
	case *sensor.Samples:
		return nil
	}
	if f == Bands {
		return spiking.BandEvents(u.trimmed())
	}
	return features.PeakEvents(u.trimmed())
}
