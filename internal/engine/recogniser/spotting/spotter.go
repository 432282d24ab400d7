package spotting

import (
	"cmp"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/words"
	"github.com/engram/engram/internal/fault"
)

// Detection is a word that was heard. Its times count from the start of the
// audio, or are on the events' own clock.
type Detection = words.Match

// Options adjust one stream. Words that are not listened for still compete, so
// that they are not mistaken for those that are.
type Options = words.Options

// Spotter listens to one stream. One goroutine at a time may use it.
type Spotter struct {
	model   *Model
	arbiter arbiter
	audio   *audioEar // one of the two is nil
	events  *eventEar
}

// New starts a stream. It refuses to listen for a word that has not been taught.
func New(m *Model, o Options) (*Spotter, error) {
	if _, err := m.vocabulary.Listening(o); err != nil {
		return nil, err
	}
	s := &Spotter{arbiter: arbiter{wanted: slices.Compact(slices.Sorted(slices.Values(o.Words)))}}
	if settings := m.vocabulary.Settings(); settings.Audio() {
		s.audio = &audioEar{arbiter: &s.arbiter}
	} else {
		s.events = newEventEar(settings, &s.arbiter)
	}
	s.Swap(m, o.Threshold)
	return s, nil
}

// Swap takes up a threshold, and a model with the same settings as the last.
// A word that is being said at that moment is still heard, if both know it.
func (s *Spotter) Swap(m *Model, threshold *float64) {
	s.arbiter.threshold = *cmp.Or(threshold, new(words.DefaultThreshold))
	if m == s.model {
		return
	}
	s.model = m
	taught := m.vocabulary.Words()
	s.arbiter.keep(taught)
	if s.audio != nil {
		s.audio.use(m.templates(), cmp.Or(len(s.arbiter.wanted), len(taught)))
	} else {
		s.events.use(m.vocabulary, m.columns())
	}
}

// Feed takes mono samples at features.Rate, and returns the words that they
// settle. A stream of events hears nothing in them.
func (s *Spotter) Feed(samples []float32) []Detection {
	if s.audio != nil {
		s.audio.feed(samples)
	}
	return s.arbiter.take()
}

// Event takes the next event, which may be slightly out of order, and returns
// the words that it settles. An event that is refused changes nothing.
func (s *Spotter) Event(e features.Event) ([]Detection, error) {
	if s.events == nil {
		return nil, fault.Invalidf("the recogniser hears audio, not events")
	}
	err := s.events.take(e)
	return s.arbiter.take(), err
}

// Advance moves the clock of a stream of events on to a time, if it is not there yet.
func (s *Spotter) Advance(time float64) ([]Detection, error) {
	return s.Event(features.Event{Time: time})
}

// Flush ends the stream, and returns the words that were not yet settled.
func (s *Spotter) Flush() []Detection {
	if s.audio != nil {
		s.audio.flush()
	} else {
		s.events.flush()
	}
	s.arbiter.release(func(*candidate) bool { return true })
	return s.arbiter.take()
}

// Seconds returns the length of the stream so far.
func (s *Spotter) Seconds() float64 {
	if s.audio != nil {
		return float64(s.audio.samples) / features.Rate
	}
	return s.events.seconds()
}
