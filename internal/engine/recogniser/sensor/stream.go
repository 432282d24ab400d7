package sensor

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
)

const (
	// slackResolutions is how late, in units of the resolution, an event may be and lose nothing.
	slackResolutions = 25
	// latestResolutions is how late it may be before it is refused.
	latestResolutions = 500
	// remakeResolutions is the least time between two remakings of the frames for late events.
	remakeResolutions = 5

	// A stream keeps the input of so many usual words, for a front end that may replace its own.
	keptWords = 4
	// These bound that input, and the events that wait for late ones.
	keptEvents = 1 << 11
	keptValues = 1 << 15

	// StreamBytes bounds the memory of a stream.
	StreamBytes = 2*8*keptValues + 128<<10
)

// stream is what streams of events and of samples share. Until it has a front end it gives no frames.
type stream struct {
	frontEnd *FrontEnd
	frames   []aligner.Frame
}

// take returns the frames that have been made, which are valid until more are.
func (s *stream) take() []aligner.Frame {
	frames := s.frames
	s.frames = s.frames[:0]
	return frames
}

// EventStream turns endless events into frames. One goroutine at a time may use it.
type EventStream struct {
	stream
	resolution float64
	filter     *eventFilter

	history      []features.Event // the latest, in order
	next         int              // the place of the first that the filter has not had
	horizon      float64          // the time that the filter has reached
	first, clock float64          // the earliest and the latest time seen
	outdated     bool             // an event has come after the filter passed its time
	usedAt       float64          // the clock when the filter was made
}

// NewEventStream returns a stream that has heard nothing.
func NewEventStream(resolution float64) *EventStream {
	return &EventStream{resolution: resolution, first: math.Inf(1), clock: math.Inf(-1), horizon: math.Inf(-1)}
}

// Use takes up a front end, and returns its frames for the latest input.
func (s *EventStream) Use(f *FrontEnd) []aligner.Frame {
	s.frontEnd = f
	s.outdated = false
	s.usedAt = s.clock
	s.filter = newEventFilter(&f.layout, f.appendTo(&s.frames))
	s.next = after(s.history, s.horizon-keptWords*f.usual)
	s.release(s.horizon)
	return s.take()
}

// Take hears an event, which may be slightly out of order, and returns the frames that it completes.
// One of no strength only moves the clock. An event that is refused changes nothing.
func (s *EventStream) Take(e features.Event) ([]aligner.Frame, error) {
	late, most := s.clock-e.Time, latestResolutions*s.resolution
	if late > most && e.Strength > 0 {
		return nil, fault.Invalidf(
			"time: %v is %.3g s before the stream's clock, and an event may be %.3g s out of order", e.Time, late, most)
	}
	if e.Strength > 0 || math.IsInf(s.first, 1) {
		s.first = min(s.first, e.Time)
	}
	s.clock = max(s.clock, e.Time)
	if e.Strength > 0 {
		s.history = slices.Insert(s.history, after(s.history, e.Time), e)
	}
	if e.Strength > 0 && e.Time < s.horizon {
		s.next++
		s.outdated = s.filter != nil
	}
	s.release(s.clock - slackResolutions*s.resolution)
	if len(s.history) >= 2*keptEvents {
		s.release(s.history[keptEvents].Time)
		s.history = slices.Delete(s.history, 0, keptEvents)
		s.next -= keptEvents
	}
	return s.take(), nil
}

// Outdated reports whether the frames should be made anew, by Use, before the clock moves on
// to a time. They should if they lack a late event, but not so often that it takes all the time.
func (s *EventStream) Outdated(time float64) bool {
	return s.outdated && time > max(s.clock, s.usedAt+remakeResolutions*s.resolution)
}

// release gives the filter the events up to a time.
func (s *EventStream) release(time float64) {
	s.horizon = max(s.horizon, time)
	for ; s.next < len(s.history) && s.history[s.next].Time <= s.horizon; s.next++ {
		if s.filter != nil {
			s.filter.add(s.history[s.next])
		}
	}
	if s.filter != nil {
		s.filter.advance(s.horizon)
	}
}

// Flush returns the last frames, as if no event followed. The stream may go on.
func (s *EventStream) Flush() []aligner.Frame {
	horizon := s.horizon
	s.release(s.clock)
	if s.filter != nil {
		s.filter.flush()
	}
	s.history = s.history[:0]
	s.next = 0
	s.horizon = horizon
	return s.take()
}

// Seconds returns the length of the stream so far.
func (s *EventStream) Seconds() float64 { return max(0, s.clock-s.first) }

// SampleStream turns endless rows into frames. One goroutine at a time may use it.
type SampleStream struct {
	stream
	channels int
	rate     float64
	filter   *sampleFilter
	history  []float64 // the latest rows
	rows     int
}

// NewSampleStream returns a stream that has heard nothing.
func NewSampleStream(channels int, rate float64) *SampleStream {
	return &SampleStream{channels: channels, rate: rate}
}

// Use takes up a front end, and returns its frames for the latest input.
func (s *SampleStream) Use(f *FrontEnd) []aligner.Frame {
	s.frontEnd = f
	rows := min(len(s.history)/s.channels, int(keptWords*f.usual*s.rate))
	s.filter = newSampleFilter(&f.layout, s.rate, s.rows-rows, f.appendTo(&s.frames))
	s.filter.add(s.history[len(s.history)-rows*s.channels:])
	return s.take()
}

// Take hears whole rows, and returns the frames that they complete.
func (s *SampleStream) Take(values []float64) []aligner.Frame {
	s.rows += len(values) / s.channels
	if s.filter != nil {
		s.filter.add(values)
	}
	kept := keptValues / s.channels * s.channels
	values = values[max(0, len(values)-kept):]
	if len(s.history)+len(values) > 2*kept || len(values) == kept {
		s.history = slices.Delete(s.history, 0, max(0, len(s.history)+len(values)-kept))
	}
	s.history = append(s.history, values...)
	return s.take()
}

// Flush returns the last frames, as if the sensor then lay still. The stream may go on.
func (s *SampleStream) Flush() []aligner.Frame {
	if s.filter == nil {
		return nil
	}
	s.filter.flush()
	s.history = s.history[:0]
	return s.Use(s.frontEnd)
}

// Seconds returns the length of the stream so far.
func (s *SampleStream) Seconds() float64 { return float64(s.rows) / s.rate }
