package recogniser

import (
	"cmp"
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/sensor"
	"github.com/engram/engram/internal/fault"
)

// DefaultResolution is that of events when none is given.
const DefaultResolution = sensor.DefaultResolution

// maxMagnitude keeps sums of squares finite, and admits Unix times in nanoseconds.
const maxMagnitude = 1e19

// Settings say what a recogniser hears. The zero value means audio.
type Settings struct {
	Channels int     // of events or samples, or 0 for audio
	Rate     float64 // rows of samples a second, or 0 for audio and events
	// Resolution is the unit of how late an event may come in a stream. Above DefaultResolution,
	// which 0 stands for, it is also the least step from one frame to the next.
	Resolution float64
}

// Audio reports whether the recogniser hears sound.
func (s Settings) Audio() bool { return s.Channels == 0 }

// Samples reports whether the recogniser hears rows of numbers from a sensor.
func (s Settings) Samples() bool { return s.Rate > 0 }

// checkRows refuses values that are not whole rows of finite numbers.
func (s Settings) checkRows(values []float64) error {
	if !s.Samples() {
		return fault.Invalidf("the recogniser does not hear samples")
	}
	if len(values)%s.Channels != 0 {
		return fault.Invalidf("samples: %d numbers do not make rows of %d", len(values), s.Channels)
	}
	for i, x := range values {
		if !(math.Abs(x) <= maxMagnitude) {
			return fault.Invalidf("samples[%d][%d]: %v is not within ±%v", i/s.Channels, i%s.Channels, x, maxMagnitude)
		}
	}
	return nil
}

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

func (s Settings) resolution() float64 { return cmp.Or(s.Resolution, DefaultResolution) }
