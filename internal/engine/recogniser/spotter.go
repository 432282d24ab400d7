package recogniser

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/engine/recogniser/sensor"
	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Spotter listens to one stream. It reads no clock, so its matches do not depend
// on how the input is chunked or paced, and its memory does not grow with the
// length of the stream. One goroutine at a time may use it.
type Spotter struct {
	options  Options
	settings Settings
	memory   *ram.Part

	input    input
	frontEnd *sensor.FrontEnd // that the input has, if it is a sensor's
	search   *aligner.Spotter
	// rehear starts the search again on the frames of a sensor's latest input.
	rehear func()

	wokeAt   float64 // the end of the latest wake word
	overruns []hypothesis.Span
}

// input turns a stream into frames. It is a *speech.Stream, a *sensor.EventStream or a *sensor.SampleStream.
type input interface {
	// Flush returns the last frames, as if a pause followed them.
	Flush() []aligner.Frame
	Seconds() float64
}

// sensorInput is an input whose front end changes with the examples.
type sensorInput interface {
	// Use takes up a front end, and returns its frames for the latest input.
	Use(*sensor.FrontEnd) []aligner.Frame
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
	s := &Spotter{
		options: o, settings: v.settings, memory: ram.NewPart(ctx), search: &aligner.Spotter{}, wokeAt: math.Inf(-1),
	}
	switch {
	case v.settings.Audio():
		s.input = speech.NewStream()
	case v.settings.Samples():
		s.input = sensor.NewSampleStream(v.settings.Channels, v.settings.Rate)
	default:
		s.input = sensor.NewEventStream(v.settings.resolution())
	}
	return s, s.Swap(v, o.Rules)
}

// Swap takes up rules, and a vocabulary with the same settings as the last.
// A word that is being said at that moment is still heard, if both know it.
func (s *Spotter) Swap(v *Vocabulary, rules Rules) error {
	if s.options.EachWord {
		rules.Phrases = nil
		rules.Wake = Wake{}
	}
	m := v.model()
	patterns := rules.Phrases.Patterns(rules.Wake.Words)
	bytes := speech.StreamBytes
	if !s.settings.Audio() {
		bytes = sensor.StreamBytes
	}
	if err := s.memory.Resize(int64(bytes + m.WorkingBytes() + m.DecodingBytes(patterns))); err != nil {
		return err
	}
	s.options.Rules = rules
	grammar := s.options.grammar(patterns)
	s.rehear = func() { s.search.Restart(m.Model, grammar, s.input.(sensorInput).Use(s.frontEnd)) }
	if m.frontEnd == nil || m.frontEnd == s.frontEnd {
		s.search.Swap(m.Model, grammar)
		return nil
	}
	s.frontEnd = m.frontEnd
	s.rehear()
	return nil
}

// Feed takes mono samples at features.Rate, and returns the matches that they
// settle. Only a stream of audio hears anything in them.
func (s *Spotter) Feed(samples []float32) (matches []Match) {
	if audio, ok := s.input.(*speech.Stream); ok {
		for second := range slices.Chunk(samples, features.Rate) {
			matches = append(matches, s.report(s.search.Feed(audio.Feed(nil, second)))...)
		}
	}
	return matches
}

// Event takes the next event, which may be slightly out of order, and returns
// the matches that it settles. An event that is refused changes nothing.
func (s *Spotter) Event(e features.Event) ([]Match, error) {
	events, ok := s.input.(*sensor.EventStream)
	if !ok {
		return nil, fault.Invalidf("the recogniser does not hear events")
	}
	if err := s.settings.Check(e); err != nil {
		return nil, err
	}
	if events.Outdated(e.Time) {
		s.rehear()
	}
	frames, err := events.Take(e)
	return s.report(s.search.Feed(frames)), err
}

// Rows takes a sensor's next samples, in whole rows, and returns the matches that they settle.
// It does not keep the slice. Rows that are refused change nothing.
func (s *Spotter) Rows(values []float64) (matches []Match, _ error) {
	const chunkRows = 64
	if err := s.settings.checkRows(values); err != nil {
		return nil, err
	}
	for rows := range slices.Chunk(values, chunkRows*s.settings.Channels) {
		matches = append(matches, s.report(s.search.Feed(s.input.(*sensor.SampleStream).Take(rows)))...)
	}
	return matches, nil
}

// Advance moves the clock of a stream of events on to a time, if it is not there yet.
func (s *Spotter) Advance(time float64) ([]Match, error) { return s.Event(features.Event{Time: time}) }

// Flush decides all that has been heard, as if a pause followed it. The stream may go on.
func (s *Spotter) Flush() []Match {
	if events, ok := s.input.(*sensor.EventStream); ok && events.Outdated(math.Inf(1)) {
		s.rehear()
	}
	matches := s.report(s.search.Feed(s.input.Flush()))
	return append(matches, s.report(s.search.Flush())...)
}

// Overruns returns the utterances that, since it was last called, went on too long to be read as phrases.
func (s *Spotter) Overruns() []hypothesis.Span {
	overruns := s.overruns
	s.overruns = nil
	return overruns
}

// Seconds returns the length of the stream so far.
func (s *Spotter) Seconds() float64 { return s.input.Seconds() }

// Close gives back the stream's memory.
func (s *Spotter) Close() { s.memory.Release() }

// report applies the rules to the words that have just been settled, and to any phrases.
func (s *Spotter) report(words []hypothesis.Hypothesis, readings []phrase.Reading) (reported []Match) {
	o := &s.options
	var matches []Match
	for _, h := range words {
		if o.passes(h) && (len(o.Rules.Phrases) == 0 || o.Rules.wakes(h.Word)) {
			matches = append(matches, o.Rules.wordMatch(h))
		}
	}
	for _, reading := range readings {
		if reading.Overrun != nil {
			if s.awake(Match{Hypothesis: hypothesis.Hypothesis{Span: *reading.Overrun}}) {
				s.overruns = append(s.overruns, *reading.Overrun)
			}
			continue
		}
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
