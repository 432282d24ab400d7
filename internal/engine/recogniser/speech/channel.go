package speech

import (
	"github.com/engram/engram/internal/engine/recogniser/features"
)

// channelMemory is the share of the running spectrum that each frame keeps. It forgets in about two seconds.
const channelMemory = 0.99

// channel follows whether sound has come through a telephone's band.
type channel struct {
	spectrum [1]features.Frame
	loudest  float32
}

// measure returns the share of a spectrum that a telephone would lose, and whether it has been lost of late.
func (c *channel) measure(f *features.Frame) (treble float32, narrow bool) {
	const small = 1e-12
	power := features.Wide.Power(f)
	c.loudest = max(power, channelMemory*c.loudest, small)
	// Quiet frames count as much as loud ones, down to −30 dB, since vowels have little treble in any channel.
	gain := 1 / (power + 1e-3*c.loudest)
	for b := range f {
		c.spectrum[0][b] = channelMemory*c.spectrum[0][b] + gain*f[b] + small
	}
	treble = (power - features.Narrow.Power(f)) / (power + small)
	return treble, features.LayoutOf(c.spectrum[:]) == features.Narrow
}
