package recogniser

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Spotter listens to one stream. It reads no clock, so its matches do not depend
// on how the input is chunked or paced, and its memory does not grow with the
// length of the stream. One goroutine at a time may use it.
type Spotter struct {
	options  Options
	listener listener
	memory   *ram.Part
	wokeAt   float64 // the end of the latest wake word
	settings Settings
	row      []float64 // the latest
	values   int
}

// Listen starts a stream, whose memory is reserved from ctx. Words that are not
// listened for still compete, so that they are not mistaken for those that are.
func (v *Vocabulary) Listen(ctx context.Context, o Options) (*Spotter, error) {
	if o.Model == Spiking {
		return nil, fault.Invalidf("model: only %s hears streams", Coincidence)
	}
	if _, err := v.listening(&o); err != nil {
		return nil, err
	}
	s := &Spotter{options: o, settings: v.settings, memory: ram.NewPart(ctx), wokeAt: math.Inf(-1)}
	return s, s.Swap(v, o.Rules)
}

// Swap takes up rules, and a vocabulary with the same settings as the last.
// A word that is being said at that moment is still heard, if both know it.
func (s *Spotter) Swap(v *Vocabulary, rules Rules) error {
	if s.options.EachWord {
		rules.Phrases = nil
		rules.Wake = Wake{}
	}
	patterns := rules.Phrases.Patterns(rules.Wake.Words)
	if err := s.memory.Resize(int64(v.engine.streamBytes(patterns))); err != nil {
		return err
	}
	s.options.Rules = rules
	s.listener = v.engine.listen(s.listener, s.options.grammar(patterns))
	return nil
}

// Feed takes mono samples at features.Rate, and returns the matches that they
// settle. A stream of events hears nothing in them.
func (s *Spotter) Feed(samples []float32) []Match { return s.report(s.listener.Feed(samples)) }

// Event takes the next event, which may be slightly out of order, and returns
// the matches that it settles. An event that is refused changes nothing.
func (s *Spotter) Event(e features.Event) ([]Match, error) {
	words, err := s.listener.Take(e)
	return s.report(words), err
}

// Rows takes a sensor's next samples, in whole rows, and returns the matches that they settle.
// It does not keep the slice. Rows that are refused change nothing.
func (s *Spotter) Rows(values []float64) (matches []Match, _ error) {
	if err := s.settings.checkRows(values); err != nil {
		return nil, err
	}
	for _, x := range values {
		if len(s.row) < s.settings.Channels {
			s.row = append(s.row, x)
		}
		last := &s.row[s.values%s.settings.Channels]
		heard, err := s.Event(s.settings.change(s.values, x-*last))
		if err != nil {
			return nil, err
		}
		matches = append(matches, heard...)
		*last = x
		s.values++
	}
	return matches, nil
}

// Overruns returns the utterances that, since it was last called, went on too long to be read as phrases.
func (s *Spotter) Overruns() []hypothesis.Span { return nil }

// Advance moves the clock of a stream of events on to a time, if it is not there yet.
func (s *Spotter) Advance(time float64) ([]Match, error) { return s.Event(features.Event{Time: time}) }

// Flush decides all that has been heard, as if silence followed it. The stream may go on.
func (s *Spotter) Flush() []Match { return s.report(s.listener.Flush()) }

// Seconds returns the length of the stream so far.
func (s *Spotter) Seconds() float64 { return s.listener.Seconds() }

// Close gives back the stream's memory.
func (s *Spotter) Close() { s.memory.Release() }

// report applies the rules to the words that have just been settled, and to any phrases.
func (s *Spotter) report(words []hypothesis.Hypothesis) (reported []Match) {
	o := &s.options
	var matches []Match
	for _, h := range words {
		if o.passes(h) && (len(o.Rules.Phrases) == 0 || o.Rules.wakes(h.Word)) {
			matches = append(matches, o.Rules.wordMatch(h))
		}
	}
	for _, reading := range s.listener.Readings() {
		// A wake word that runs into its phrase is harder to spot alone than as part of the whole.
		if reading.Wake != nil && o.passes(*reading.Wake) {
			matches = append(matches, o.Rules.wordMatch(*reading.Wake))
		}
		matches = append(matches, o.Rules.phraseMatch(reading))
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.End, b.End) })
	for _, m := range matches {
		if s.awake(m) && o.wants(m) {
			reported = append(reported, m)
		}
	}
	return reported
}

// awake reports whether a match gets past the wake setting: it is a new wake word, it
// follows one closely enough, or there are no wake words. It notes when a wake word
// ends.
func (s *Spotter) awake(m Match) bool {
	wake := s.options.Rules.Wake
	if s.options.Rules.wakes(m.Word) {
		noted := (m.Start+m.End)/2 < s.wokeAt
		s.wokeAt = max(s.wokeAt, m.End)
		return !noted
	}
	return len(wake.Words) == 0 || m.Start-s.wokeAt <= wake.Seconds
}
