package speech

import (
	"slices"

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

// discountTreble keeps an "s" that only one side could have carried from counting as a difference.
func discountTreble(comparisons []comparison, t *template, frames []frame, path []pair) {
	isNarrow := func(frames []frame) bool { return frames[len(frames)-1][spoken].narrow }
	taughtWide := slices.ContainsFunc(t.members, func(e *Example) bool { return !isNarrow(e.frames) })
	if len(path) == 0 || taughtWide != isNarrow(frames) {
		return
	}
	for i, p := range path {
		shared := 1 - max(t.states[p.state].treble, frames[p.frame][t.view].treble)
		comparisons[i].weight *= shared
		comparisons[i].similarity *= shared
	}
}
