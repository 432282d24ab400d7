package features

import (
	"math"
	"slices"
)

// contour holds two measures of each frame, in decibels.
type contour struct {
	levels []float32 // relative to the loudest frame
	rises  []float32 // above the noise, with every band counting alike
	ranked []float32 // the rises, highest first
	swell  float32   // of the loudest frame above the noise, in total power
}

func contourOf(frames []Frame, noise *Frame) contour {
	c := contour{levels: make([]float32, len(frames)), rises: make([]float32, len(frames))}
	for t := range frames {
		var ratio float32
		for b, p := range &frames[t] {
			ratio += p / noise[b]
		}
		c.levels[t] = decibels(Wide.Power(&frames[t]))
		c.rises[t] = decibels(ratio / Bands)
	}
	loudest := slices.Max(c.levels)
	c.swell = loudest - decibels(Wide.Power(noise))
	for t := range c.levels {
		c.levels[t] -= loudest
	}
	c.ranked = slices.Sorted(slices.Values(c.rises))
	slices.Reverse(c.ranked)
	return c
}

// faint reports whether less than 50 ms stands well clear of the noise, in a
// clip that is long enough to show its noise. A sound that adds little to the
// total power must stand clearer in its own bands, as a word does over a hum.
func (c contour) faint(live int) bool {
	needed := float32(8)
	if c.swell < 7 {
		needed = 12
	}
	return live >= 50 && c.ranked[4] < min(needed, float32(live)/12)
}

// riseNeeded returns how far above the noise the body of a word lies, given the
// number of frames that are not silent. It clears the usual swell of the noise.
// But the shorter the clip, the likelier that its quietest part is the word's own.
func (c contour) riseNeeded(live int) float32 {
	median := c.ranked[live/2]
	highest := c.ranked[0]
	return min(min(median+2, 0.4*highest)+0.12*highest, float32(live-50)/10, highest-6)
}

// margin returns the decibels by which frame t is loud enough to be part of a word.
func (c contour) margin(t int, rise float32) float32 {
	return min(c.levels[t]+rangeDecibels, c.rises[t]-rise)
}

// bursts finds the runs of frames with the greatest sums of margins, so that a
// weak sound joins a word only across a short gap.
func (c contour) bursts(rise float32) (bursts []Burst) {
	var sum float32 // since the start of the last burst
	for t := range c.levels {
		margin := c.margin(t, rise)
		if margin <= 0 {
			sum += max(margin, -gapCost)
			continue
		}
		if sum <= 0 || t-bursts[len(bursts)-1].End >= longestGap {
			bursts = append(bursts, Burst{Span: Span{Start: t}})
			sum = 0
		}
		sum += margin
		if last := &bursts[len(bursts)-1]; sum > last.Strength {
			last.End = t + 1
			last.Strength = sum
		}
	}
	return bursts
}

// widen takes in a burst's faint ends, and a margin.
func (c contour) widen(b Burst, rise float32) Span {
	start, end := b.Start, b.End
	for t := max(0, b.Start-faintFrames); t < min(len(c.levels), b.End+faintFrames); t++ {
		if c.margin(t, rise) > 0 {
			start = min(start, t)
			end = max(end, t+1)
		}
	}
	return Span{max(0, start-marginFrames), min(len(c.levels), end+marginFrames)}
}

func decibels(ratio float32) float32 { return 10 / math.Ln10 * Log(ratio) }
