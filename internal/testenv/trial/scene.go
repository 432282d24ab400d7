package trial

import (
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/testenv/corpus"
)

// Scene is a stream's audio, and where its words lie.
type Scene struct {
	Sound corpus.Sound
	Spans []hypothesis.Span
}

// Add appends a sound whose word lies between two of its samples.
func (s *Scene) Add(sound corpus.Sound, start, end int) {
	offset := s.Sound.Seconds()
	s.Spans = append(s.Spans, hypothesis.Span{
		Start: offset + sound[:start].Seconds(),
		End:   offset + sound[:end].Seconds(),
	})
	s.Sound = append(s.Sound, sound...)
}

// Heard reports whether a detection has its middle within the ith word.
func (s *Scene) Heard(i int, detections []hypothesis.Hypothesis) bool {
	return slices.ContainsFunc(detections, func(d hypothesis.Hypothesis) bool {
		middle := (d.Start + d.End) / 2
		return s.Spans[i].Start <= middle && middle <= s.Spans[i].End
	})
}

// WithPauses returns a recording's word, at corpus.Level, with a pause of some seconds on each side.
// The pauses are the recording's own, made up with silence.
func WithPauses(recording corpus.Sound, seconds float64) (sound corpus.Sound, start, end int) {
	pause := corpus.Silence(seconds)
	first, last := recording.Ends()
	padded := slices.Concat(pause, recording, pause)[first : last+2*len(pause)]
	return padded.Scaled(corpus.Level / recording[first:last].RMS()), len(pause), len(padded) - len(pause)
}

// joined returns sounds end to end, each at corpus.Level.
func joined(sounds []corpus.Sound) (all corpus.Sound) {
	for _, sound := range sounds {
		all = append(all, sound.Scaled(corpus.Level/sound.RMS())...)
	}
	return all
}
