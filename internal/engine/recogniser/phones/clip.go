package phones

import "github.com/engram/engram/internal/engine/recogniser/features"

// Clip is a word with some sound on each side, levelled by the word alone, so
// that it reads the same whatever was said before it.
type Clip struct {
	view
	powers []float32
	peak   float32
}

// NewClip takes frames of which frames[start:end], not empty, is the word.
func NewClip(frames []features.Frame, start, end int, layout features.Layout) *Clip {
	c := &Clip{view: view{cepstra: make([]cepstrum, len(frames))}, powers: make([]float32, len(frames))}
	for t := range frames {
		c.powers[t] = meanPower(&frames[t], layout)
		if start <= t && t < end {
			c.peak = max(c.peak, c.powers[t])
		}
	}
	s := setting{peak: c.peak}
	for t, power := range c.powers {
		c.cepstra[t] = cepstrumOf(&frames[t], layout, power, c.peak)
		if start <= t && t < end {
			s.add(&c.cepstra[t], power)
		}
	}
	c.norm = s.norm()
	return c
}

// Steps appends a step for every Stride frames, from the first.
func (c *Clip) Steps(dst []Step) []Step {
	for t := 0; t < len(c.cepstra); t += Stride {
		dst = append(dst, Step{Level: decibels(c.powers[t], c.peak)})
		c.describe(&dst[len(dst)-1].Vector, t)
	}
	return dst
}

// Input writes the Inputs numbers that the perceptron sees of frame t.
func (c *Clip) Input(dst []float32, t int) { c.input(dst, t) }
