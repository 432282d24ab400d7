package words

import (
	"cmp"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
)

// Settings say what a recogniser hears. The zero value means audio.
type Settings struct {
	Channels   int     // of events, or 0 for audio
	Resolution float64 // seconds by which events may be early or late at little cost; 0 means DefaultResolution
}

// DefaultResolution suits the events of speech and of quick gestures.
const DefaultResolution = features.FrameSeconds

// Audio reports whether the recogniser hears samples rather than events.
func (s Settings) Audio() bool { return s.Channels == 0 }

// Check refuses an event that the recogniser cannot hear. A strength of 0 is
// allowed, and counts for nothing.
func (s Settings) Check(e features.Event) error {
	switch {
	case e.Channel < 0 || e.Channel >= s.Channels:
		return fault.Invalidf("channel: %d is not from 0 to %d", e.Channel, s.Channels-1)
	case !(math.Abs(e.Time) <= maxMagnitude):
		return fault.Invalidf("time: %v is not within ±%v", e.Time, maxMagnitude)
	case !(e.Strength >= 0 && e.Strength <= maxMagnitude):
		return fault.Invalidf("strength: %v is not from 0 to %v", e.Strength, maxMagnitude)
	}
	return nil
}

// maxMagnitude keeps sums of squares finite, and admits Unix times in nanoseconds.
const maxMagnitude = 1e19

// Utterance is one clip, of audio or of events, ready to be taught or
// recognised. It never changes.
type Utterance struct {
	// Of audio.
	frames  []features.Frame
	word    features.Word
	layout  features.Layout
	clipped bool

	// Of events.
	events []features.Event
	grid   grid
}

// FromSamples finds the word in mono samples at features.Rate.
func FromSamples(samples []float32) *Utterance {
	u := FromFrames(features.Frames(samples))
	u.clipped = features.Clipped(samples)
	return u
}

// FromFrames is FromSamples for audio that is already analysed. It keeps frames.
func FromFrames(frames []features.Frame) *Utterance {
	word := features.FindWord(frames)
	u := &Utterance{frames: frames, word: word, layout: features.LayoutOf(frames[word.Start:word.End])}
	if u.repeats() {
		u.word.Span, u.word.Parts, u.word.Rivals = word.Parts[0], word.Parts[:1], word.Rivals+len(word.Parts)-1
	}
	return u
}

// repeats reports whether the parts of the word are one thing said several
// times, and not a phrase. Parts as brief as knocks make a rhythm.
func (u *Utterance) repeats() bool {
	const leastFrames, leastLikeness = 20, 0.45
	if len(u.word.Parts) < 2 {
		return false
	}
	var parts [2]*form
	for i := range parts {
		part := *u
		if part.word.Span = u.word.Parts[i]; part.word.End-part.word.Start < leastFrames {
			return false
		}
		parts[i] = taughtForm(&part, Settings{}, u.layout)
	}
	a := aligners.Get().(*aligner)
	defer aligners.Put(a)
	a.tune(parts[0].filter)
	return a.correlate(parts[1].filter.signal()) >= leastLikeness
}

// FromEvents takes events in any order and on any clock.
func FromEvents(events []features.Event, s Settings) (*Utterance, error) {
	u := &Utterance{events: make([]features.Event, 0, len(events))}
	for i, e := range events {
		if err := s.Check(e); err != nil {
			return nil, fault.At(err, "events[%d]", i)
		}
		if e.Strength > 0 {
			u.events = append(u.events, e)
		}
	}
	slices.SortFunc(u.events, func(a, b features.Event) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), a.Channel-b.Channel, cmp.Compare(a.Strength, b.Strength))
	})
	u.grid = newGrid(u.events, cmp.Or(s.Resolution, DefaultResolution))
	return u, nil
}

func (u *Utterance) audio() bool { return u.events == nil }

// Empty reports whether there is nothing to hear: silence, or no events.
func (u *Utterance) Empty() bool { return u.length() == 0 }

// length returns the number of frames that are compared.
func (u *Utterance) length() int {
	if u.audio() {
		return min((u.word.End-u.word.Start+1)/features.Stride, maxFrames)
	}
	return len(u.grid.times)
}

// Span returns the start and the end of the part that is compared, in seconds
// from the start of the audio or on the events' own clock.
func (u *Utterance) Span() (start, end float64) {
	switch {
	case u.Empty():
		return 0, 0
	case u.audio():
		return features.Time(u.word.Start), features.Time(u.word.End)
	}
	return u.events[0].Time, u.events[len(u.events)-1].Time
}

// Frames returns the whole of an audio clip, which the caller must not change,
// and the place of the word in it.
func (u *Utterance) Frames() ([]features.Frame, features.Word) { return u.frames, u.word }

// Events returns the utterance's events in order of time: those that it was
// made from, which the caller must not change, or those of its word. Audio
// gives events on features.Channels channels.
func (u *Utterance) Events() []features.Event {
	if !u.audio() || u.Empty() {
		return u.events
	}
	// Narrow, so that the events are the same whatever the rate of the recording.
	s := u.word.Spectrogram(u.frames, features.Narrow).Encode(1, &features.Frame{})[0]
	return features.EventsOf(s.Peaks(), s.Time)
}

// Bytes estimates the memory that the utterance holds once it is taught.
func (u *Utterance) Bytes() int {
	return 8_192 + 4*features.Bands*cap(u.frames) + 48*len(u.events) + 1_800*u.length()
}
