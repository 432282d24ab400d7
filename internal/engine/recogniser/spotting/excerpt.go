package spotting

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phones"
)

// margin is the frames on each side of a word in which its true ends are sought.
const margin = 6

// excerpt is a stretch of a recording or of a stream: frames[start:end].
type excerpt struct {
	frames     []features.Frame
	start, end int
}

func (e excerpt) length() int { return e.end - e.start }

func (e excerpt) layout() features.Layout { return features.LayoutOf(e.frames[e.start:e.end]) }

// steps describes the excerpt and its margins. Where the recording lacks
// those, its first or last frame stands in.
func (e excerpt) steps(layout features.Layout) []phones.Step {
	frames := make([]features.Frame, e.length()+2*margin)
	for t := range frames {
		frames[t] = e.frames[min(max(e.start-margin+t, 0), len(e.frames)-1)]
	}
	steps := make([]phones.Step, 0, len(frames)/phones.Stride+1)
	return phones.NewClip(frames, margin, margin+e.length(), layout).Steps(steps)
}

// between returns the part of the recording from one of the excerpt's steps to another.
func (e excerpt) between(first, last int) excerpt {
	start := min(max(e.start-margin+first*phones.Stride, 0), len(e.frames)-1)
	return excerpt{e.frames, start, min(max(e.start-margin+(last+1)*phones.Stride, start+1), len(e.frames))}
}

// peak returns the greatest power in frames[from:to], which may reach outside the recording.
func (e excerpt) peak(from, to int) (peak float32) {
	for t := max(from, 0); t < min(to, len(e.frames)); t++ {
		peak = max(peak, features.Wide.Power(&e.frames[t]))
	}
	return peak
}

// trimmed returns the excerpt without ends that are so many decibels below its peak.
func (e excerpt) trimmed(decibels float64) excerpt {
	floor := e.peak(e.start, e.end) * float32(math.Pow(10, -decibels/10))
	for e.peak(e.start, e.start+1) < floor {
		e.start++
	}
	for e.peak(e.end-1, e.end) < floor {
		e.end--
	}
	return e
}

// The frames, counted outwards from a word's ends, in which a pause shows.
const (
	pauseFrom = 8
	pauseTo   = 20
)

// pauses returns the decibels by which the sound before and after the excerpt is weaker than it.
func (e excerpt) pauses() (before, after float64) {
	peak := e.peak(e.start, e.end)
	below := func(power float32) float64 { return -10 * math.Log10(float64(power/peak)+1e-6) }
	return below(e.peak(e.start-pauseTo-5, e.start-pauseFrom)), below(e.peak(e.end+pauseFrom, e.end+pauseTo))
}
