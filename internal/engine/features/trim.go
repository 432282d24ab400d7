package features

import (
	"math"
	"slices"
)

const (
	rangeDecibels = 35 // below the loudest frame, where a word ends
	longestGap    = 25 // frames of quiet that a word may hold
	marginFrames  = 2  // kept on each side of a word
	silentPower   = 1e-5
)

// Word is the strongest burst of sound in a clip.
type Word struct {
	Start, End int // it is frames[Start:End], which is empty if the clip is silent
	Rivals     int // other bursts of a like strength
}

// FindWord trims a clip to its word.
func FindWord(frames []Frame) Word {
	margins := marginsOf(frames)
	var bursts []burst
	for t, margin := range margins {
		if margin <= 0 {
			continue
		}
		if len(bursts) == 0 || t-bursts[len(bursts)-1].end >= longestGap {
			bursts = append(bursts, burst{start: t})
		}
		last := &bursts[len(bursts)-1]
		last.end, last.strength = t+1, last.strength+margin
	}
	if len(bursts) == 0 {
		return Word{}
	}
	best := slices.MaxFunc(bursts, func(a, b burst) int { return int(a.strength - b.strength) })
	word := Word{Start: max(0, best.start-marginFrames), End: min(len(frames), best.end+marginFrames)}
	for _, b := range bursts {
		if b != best && b.strength > best.strength/3 {
			word.Rivals++
		}
	}
	return word
}

type burst struct {
	start, end int
	strength   float64
}

// marginsOf returns the decibels by which each frame is loud enough to be part of a word.
func marginsOf(frames []Frame) []float64 {
	levels := make([]float64, len(frames))
	for t := range frames {
		levels[t] = decibels(Wide.Power(&frames[t]))
	}
	if len(frames) == 0 || slices.Max(levels) < decibels(silentPower) {
		return nil
	}
	margins, loudest := make([]float64, len(frames)), slices.Max(levels)
	for t, level := range levels {
		margins[t] = level - loudest + rangeDecibels
	}
	if len(frames) <= 100 {
		return margins
	}
	var noise Frame
	quiet, count := slices.Sorted(slices.Values(levels))[len(levels)*3/10], float32(0)
	for t := range frames {
		if levels[t] <= quiet {
			count++
			for b, p := range &frames[t] {
				noise[b] += p
			}
		}
	}
	for t := range frames {
		var ratio float32
		for b, p := range &frames[t] {
			ratio += p / noise[b]
		}
		margins[t] = min(margins[t], decibels(ratio*count/Bands)-3)
	}
	return margins
}

func decibels(power float32) float64 { return 10 * math.Log10(float64(power)) }

// Clipped reports whether a recording has been driven past full scale.
func Clipped(samples []float32) bool {
	full := 0
	for _, x := range samples {
		if x > 0.98 || x < -0.98 {
			full++
		}
	}
	return full > 16
}
