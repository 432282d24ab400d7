package spiking

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// Wills's event channels: 3b, 3b+1 and 3b+2 are the onset, the peak and the
// offset of band b, and the last is the onset of the whole sound.
const (
	bands    = 13
	Channels = 3*bands + 1
)

const (
	floorDecibels = 63.0 // under the word's strongest band
	sharedPart    = 0.7  // of the mean level, taken from each band so that their events differ
	edgeDecibels  = 10.0 // under a band's peak, where it goes on and off
)

// BandEvents returns the events of the word in an audio clip, in order of time:
// one on each of the Channels, or none if the clip is silent. The bands are
// those of a telephone, so recordings made at any rate can be compared.
func BandEvents(frames []features.Frame, word features.Word) []features.Event {
	if word.Start == word.End {
		return nil
	}
	levels := bandLevels(frames[word.Start:word.End])
	events := make([]features.Event, 0, Channels)
	fire := func(frame float64) {
		time := features.Time(word.Start) + (frame-0.5)*features.FrameSeconds
		events = append(events, features.Event{Channel: len(events), Time: math.Round(time*1e4) / 1e4, Strength: 1})
	}
	whole := meanOf(levels)
	for _, level := range levels {
		for t := range level {
			level[t] -= sharedPart * whole[t]
		}
		on, peak, off := landmarks(smooth(level))
		fire(on)
		fire(peak)
		fire(off)
	}
	on, _, _ := landmarks(smooth(whole))
	fire(on)
	slices.SortStableFunc(events, byTime)
	return events
}

// bandLevels returns the decibels above the floor in each band, with a silent
// frame added at each end of the word.
func bandLevels(word []features.Frame) [][]float64 {
	levels := make([][]float64, bands)
	loudest := 0.0
	pooled := features.Narrow.Bands()
	for b := range levels {
		levels[b] = make([]float64, len(word)+2)
		first := b * (pooled - 2) / (bands - 1)
		for t := range word {
			levels[b][t+1] = float64(word[t][first] + word[t][first+1])
		}
		loudest = max(loudest, slices.Max(levels[b]))
	}
	floor := loudest * math.Pow(10, -floorDecibels/10)
	for _, level := range levels {
		for t, power := range level {
			level[t] = 10 * math.Log10(1+power/floor)
		}
	}
	return levels
}

func meanOf(levels [][]float64) []float64 {
	mean := make([]float64, len(levels[0]))
	for _, level := range levels {
		for t, x := range level {
			mean[t] += x / bands
		}
	}
	return mean
}

// smooth blurs a level with a Gaussian, taking it to be 0 beyond its ends.
func smooth(level []float64) []float64 {
	smoothing := math.Cbrt(float64(len(level))) // in frames: 37 ms for a word of 0.5 s
	reach := int(3 * smoothing)
	blurred := make([]float64, len(level))
	for d := -reach; d <= reach; d++ {
		z := float64(d) / smoothing
		weight := math.Exp(-z*z/2) / (smoothing * math.Sqrt(2*math.Pi))
		for t := max(0, -d); t < min(len(level), len(level)-d); t++ {
			blurred[t] += weight * level[t+d]
		}
	}
	return blurred
}

// landmarks returns the frames at which a level first comes within
// edgeDecibels of its peak, peaks, and last leaves that range.
func landmarks(level []float64) (on, peak, off float64) {
	top := slices.Max(level)
	edge := top - edgeDecibels
	first, last := 0, len(level)-1
	for level[first] < edge {
		first++
	}
	for level[last] < edge {
		last--
	}
	on = float64(first)
	off = float64(last)
	if first > 0 {
		on -= (level[first] - edge) / (level[first] - level[first-1])
	}
	if last < len(level)-1 {
		off += (level[last] - edge) / (level[last] - level[last+1])
	}
	return on, float64(slices.Index(level, top)), off
}
