package recogniser

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Spotter listens to one stream. It reads no clock, so its matches do not depend
// on how the input is chunked or paced, and its memory does not grow with the
// length of the stream. One goroutine at a time may use it.
type Spotter struct {
	vocabulary *Vocabulary
	options    Options
	listener   listener
	memory     *ram.Part
}

// Listen starts a stream, whose memory is reserved from ctx. Words that are not
// listened for still compete, so that they are not mistaken for those that are.
func (v *Vocabulary) Listen(ctx context.Context, o Options) (*Spotter, error) {
	if o.Model == Spiking {
		return nil, fault.Invalidf("model: only %s hears streams", Coincidence)
	}
	if _, err := v.listening(o); err != nil {
		return nil, err
	}
	s := &Spotter{options: o, memory: ram.NewPart(ctx)}
	return s, s.Swap(v, o.Threshold)
}

// Swap takes up a threshold, and a vocabulary with the same settings as the last.
// A word that is being said at that moment is still heard, if both know it.
func (s *Spotter) Swap(v *Vocabulary, threshold *float64) error {
	s.options.Threshold = threshold
	if v == s.vocabulary {
		return nil
	}
	if err := s.memory.Resize(int64(v.engine.streamBytes())); err != nil {
		return err
	}
	s.vocabulary = v
	s.listener = v.engine.listen(s.listener, func(m Match) bool { return s.options.passes(m) })
	return nil
}

// Feed takes mono samples at features.Rate, and returns the words that they
// settle. A stream of events hears nothing in them.
func (s *Spotter) Feed(samples []float32) []Match { return s.wanted(s.listener.Feed(samples)) }

// Event takes the next event, which may be slightly out of order, and returns
// the words that it settles. An event that is refused changes nothing.
func (s *Spotter) Event(e features.Event) ([]Match, error) {
	settled, err := s.listener.Take(e)
	return s.wanted(settled), err
}

// Advance moves the clock of a stream of events on to a time, if it is not there yet.
func (s *Spotter) Advance(time float64) ([]Match, error) { return s.Event(features.Event{Time: time}) }

// Flush ends the stream, and returns the words that were not yet settled.
func (s *Spotter) Flush() []Match { return s.wanted(s.listener.Flush()) }

// Seconds returns the length of the stream so far.
func (s *Spotter) Seconds() float64 { return s.listener.Seconds() }

// Close gives back the stream's memory.
func (s *Spotter) Close() { s.memory.Release() }

func (s *Spotter) wanted(settled []Match) []Match {
	return slices.DeleteFunc(settled, func(m Match) bool {
		return !s.options.passes(m) || len(s.options.Words) > 0 && !slices.Contains(s.options.Words, m.Word)
	})
}
