package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Input is what a recogniser hears.
type Input string

// The inputs.
const (
	AudioInput   Input = "audio"
	EventsInput  Input = "events"
	SamplesInput Input = "samples"
)

// defaultRate is a usual one for motion sensors, in rows a second.
const defaultRate = 50

// RecogniserSettings are what PutRecogniser sets. A nil field is left as it is.
type RecogniserSettings struct {
	Input      *Input    // for a new recogniser, whichever the next three fields imply
	Channels   *int      // of events or samples
	Rate       *float64  // of samples, in rows a second
	Columns    *[]string // of samples. An empty list clears them.
	Resolution *float64  // of events, in seconds
	Threshold  *float64
	Phrases    *phrase.Set      // An empty set clears them.
	Wake       *recogniser.Wake // One with no words clears it.
}

// Input returns what the recogniser hears.
func (r *Recogniser) Input() Input {
	switch {
	case r.Settings.Audio():
		return AudioInput
	case r.Settings.Samples():
		return SamplesInput
	}
	return EventsInput
}

// CheckThreshold refuses a threshold that is not on the scale of scores.
func CheckThreshold(threshold *float64) error {
	if threshold != nil && !(0 <= *threshold && *threshold <= 1) {
		return fault.Invalidf("threshold: must be from 0 to 1, not %v", *threshold)
	}
	return nil
}

func (s RecogniserSettings) columns() []string { return *cmp.Or(s.Columns, new([]string)) }

// check refuses values that no recogniser could have.
func (s RecogniserSettings) check() error {
	switch {
	case s.Input != nil && !slices.Contains([]Input{AudioInput, EventsInput, SamplesInput}, *s.Input):
		return fault.Invalidf("input: must be %q, %q or %q, not %.64q", AudioInput, EventsInput, SamplesInput, *s.Input)
	case s.Channels != nil && (*s.Channels < 1 || *s.Channels > limits.EventChannels):
		return fault.Invalidf("channels: must be from 1 to %d, not %d", limits.EventChannels, *s.Channels)
	case s.Rate != nil && !(limits.MinRowRate <= *s.Rate && *s.Rate <= limits.MaxRowRate):
		return fault.Invalidf("rate: must be from %v to %v rows a second, not %v",
			limits.MinRowRate, limits.MaxRowRate, *s.Rate)
	case s.Resolution != nil && !(limits.MinResolution <= *s.Resolution && *s.Resolution <= limits.MaxResolution):
		return fault.Invalidf("resolution: must be from %v to %v seconds, not %v",
			limits.MinResolution, limits.MaxResolution, *s.Resolution)
	}
	return CheckThreshold(s.Threshold)
}

// input returns what the settings ask to hear. The old recogniser is nil if there is none.
func (s RecogniserSettings) input(old *Recogniser) Input {
	switch {
	case s.Input != nil:
		return *s.Input
	case old != nil:
		return old.Input()
	case s.Rate != nil || len(s.columns()) > 0:
		return SamplesInput
	case s.Channels != nil:
		return EventsInput
	}
	return AudioInput
}

// forEngine returns the engine's settings once these are applied. The old recogniser is nil if there is none.
func (s RecogniserSettings) forEngine(old *Recogniser) (next recogniser.Settings, _ error) {
	input := s.input(old)
	columns := len(s.columns())
	switch {
	case old != nil:
		next = old.Settings
	case input == EventsInput:
		next = recogniser.Settings{Channels: *cmp.Or(s.Channels, new(0)), Resolution: recogniser.DefaultResolution}
	case input == SamplesInput:
		next = recogniser.Settings{Channels: *cmp.Or(s.Channels, &columns), Rate: *cmp.Or(s.Rate, new(float64(defaultRate)))}
	}
	switch {
	case input != SamplesInput && (s.Rate != nil || columns > 0):
		return next, fault.Invalidf("rate and columns: are for a recogniser of samples, not of %s", input)
	case input != EventsInput && s.Resolution != nil:
		return next, fault.Invalidf("resolution: is for a recogniser of events")
	case old != nil && input != old.Input(),
		old != nil && s.Channels != nil && *s.Channels != next.Channels,
		old != nil && s.Rate != nil && *s.Rate != next.Rate:
		return next, fault.New(fault.Conflict, "recogniser %q exists and takes %s; delete it to change that",
			old.Name, describeInput(next))
	case input == AudioInput && s.Channels != nil:
		return next, fault.Invalidf("channels: is for events or samples, and audio of any channel count is taken as it is")
	case input != AudioInput && next.Channels == 0:
		return next, fault.Invalidf("channels: is required for a new recogniser of %s", input)
	case input == SamplesInput && next.Channels > limits.SampleChannels:
		return next, fault.Invalidf("channels: samples may have at most %d, not %d", limits.SampleChannels, next.Channels)
	case columns > 0 && columns != next.Channels:
		return next, fault.Invalidf("columns: must name one for each of the %d channels, not %d", next.Channels, columns)
	}
	next.Resolution = *cmp.Or(s.Resolution, &next.Resolution)
	return next, nil
}

func describeInput(s recogniser.Settings) string {
	switch {
	case s.Audio():
		return string(AudioInput)
	case s.Samples():
		return fmt.Sprintf("samples of %d channels, %v times a second", s.Channels, s.Rate)
	}
	return fmt.Sprintf("events on %d channels", s.Channels)
}
