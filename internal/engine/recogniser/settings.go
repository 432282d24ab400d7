package recogniser

import (
	"cmp"
	"math"

	"github.com/engram/engram/internal/engine/recogniser/coincidence"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
)

// DefaultResolution suits the events of speech and of quick gestures.
const DefaultResolution = features.FrameSeconds

// maxMagnitude keeps sums of squares finite, and admits Unix times in nanoseconds.
const maxMagnitude = 1e19

// Settings say what a recogniser hears. The zero value means audio.
type Settings struct {
	Channels   int     // of events, or 0 for audio
	Resolution float64 // seconds by which events may be early or late at little cost; 0 means DefaultResolution
}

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

// source describes the events that are heard, which for audio are those of the front end peaks.
func (s Settings) source() coincidence.Source {
	return coincidence.Source{
		Channels:   cmp.Or(s.Channels, features.Channels),
		Resolution: cmp.Or(s.Resolution, DefaultResolution),
	}
}
