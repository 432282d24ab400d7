package features

import (
	"cmp"
	"math"
	"slices"
)

const (
	rangeDecibels = 40   // below the loudest frame, where a word ends
	steadyRise    = 4.5  // decibels above its quietest part that steady noise does not reach
	faintRise     = 3.5  // decibels above the noise at which the faint end of a word is told from it
	faintFrames   = 10   // that such an end may last
	gapCost       = 1.5  // decibels that a burst loses for each quiet frame in it
	longestGap    = 25   // frames of quiet that a word may hold
	marginFrames  = 2    // kept on each side of a word
	noiseFrames   = 30   // outside the word, from which its noise is known for sure
	silentPower   = 1e-6 // of a frame, well under the rounding of 16-bit samples
)

// Word is the strongest burst of sound in a clip.
type Word struct {
	Start, End int   // it is frames[Start:End], which is empty if there is only silence or steady noise
	Rivals     int   // other bursts of a like strength
	Faint      bool  // it barely stands out, as a swell or a click in the background would
	Noise      Frame // the steady background, or less
}

// FindWord trims a clip to its word.
func FindWord(frames []Frame) Word {
	noise, live := quietOf(frames)
	if live == 0 {
		return Word{}
	}
	c := contourOf(frames, &noise)
	silent := len(frames) - live
	if c.ranked[0] < min(steadyRise, float32(live)/10) && silent < 10 {
		return Word{}
	}
	needed := c.riseNeeded(live)
	bursts := c.bursts(needed)
	if len(bursts) == 0 {
		return Word{}
	}
	best := slices.MaxFunc(bursts, func(a, b burst) int { return cmp.Compare(a.strength, b.strength) })
	word := Word{Start: len(frames), Noise: noise, Faint: c.faint(live)}
	for t := max(0, best.start-faintFrames); t < min(len(frames), best.end+faintFrames); t++ {
		if c.margin(t, min(needed, faintRise)) > 0 {
			word.Start, word.End = min(word.Start, max(0, t-marginFrames)), min(len(frames), t+1+marginFrames)
		}
	}
	if live-(word.End-word.Start) < noiseFrames {
		word.Noise = flatten(&noise)
	}
	for _, b := range bursts {
		if b.strength > best.strength/3 && (b.end <= word.Start || b.start >= word.End) {
			word.Rivals++
		}
	}
	return word
}

// contour holds two measures of each frame, in decibels.
type contour struct {
	levels []float32 // beside the loudest frame
	rises  []float32 // above the noise, with every band counting alike
	ranked []float32 // the rises, highest first
}

func contourOf(frames []Frame, noise *Frame) contour {
	c := contour{levels: make([]float32, len(frames)), rises: make([]float32, len(frames))}
	for t := range frames {
		var ratio float32
		for b, p := range &frames[t] {
			ratio += p / noise[b]
		}
		c.levels[t], c.rises[t] = decibels(Wide.Power(&frames[t])), decibels(ratio/Bands)
	}
	loudest := slices.Max(c.levels)
	for t := range c.levels {
		c.levels[t] -= loudest
	}
	c.ranked = slices.Sorted(slices.Values(c.rises))
	slices.Reverse(c.ranked)
	return c
}

// faint reports whether less than 50 ms stands well clear of the noise, in a
// clip that is long enough to show its noise.
func (c contour) faint(live int) bool {
	return live >= 50 && c.ranked[4] < min(8, float32(live)/12)
}

// riseNeeded returns how far above the noise the body of a word lies, given the
// number of frames that are not silent. It clears the usual swell of the noise.
// But the shorter the clip, the likelier that its quietest part is the word's own.
func (c contour) riseNeeded(live int) float32 {
	median, highest := c.ranked[live/2], c.ranked[0]
	return min(min(median+2, 0.4*highest)+0.12*highest, float32(live-50)/10, highest-6)
}

// margin returns the decibels by which frame t is loud enough to be part of a word.
func (c contour) margin(t int, rise float32) float32 {
	return min(c.levels[t]+rangeDecibels, c.rises[t]-rise)
}

type burst struct {
	start, end int
	strength   float32
}

// bursts finds the runs of frames with the greatest sums of margins, so that a
// weak sound joins a word only across a short gap.
func (c contour) bursts(rise float32) (bursts []burst) {
	var sum float32 // since the start of the last burst
	for t := range c.levels {
		margin := c.margin(t, rise)
		if margin <= 0 {
			sum += max(margin, -gapCost)
			continue
		}
		if sum <= 0 || t-bursts[len(bursts)-1].end >= longestGap {
			bursts, sum = append(bursts, burst{start: t}), 0
		}
		sum += margin
		if last := &bursts[len(bursts)-1]; sum > last.strength {
			last.end, last.strength = t+1, sum
		}
	}
	return bursts
}

func decibels(ratio float32) float32 { return 10 / math.Ln10 * logarithm(ratio) }

// Clipped reports whether a recording has been driven past full scale. Samples
// then pile up there, as they do not in one that merely reaches it.
func Clipped(samples []float32) bool {
	full, near := 0, 0
	for _, x := range samples {
		if x*x > 0.97*0.97 {
			full++
		} else if x*x > 0.8*0.8 {
			near++
		}
	}
	return full > 16 && 4*full > near
}
