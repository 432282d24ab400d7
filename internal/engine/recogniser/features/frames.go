package features

import "math"

// The geometry of frames.
const (
	Rate         = 16_000 // samples a second
	Hop          = 160    // samples from one frame to the next
	Window       = 400    // samples in a frame
	Bands        = 32     // mel bands from 100 to 7,600 Hz
	FrameSeconds = float64(Hop) / Rate
)

const (
	lowestHz    = 100
	highestHz   = 7_600
	preEmphasis = 0.7
	leastPower  = 1e-12 // keeps the logarithm of digital silence finite
)

// Frame is the power in each mel band of one window of samples.
type Frame [Bands]float32

// Silence returns the frame of samples that are all 0.
func Silence() (frame Frame) {
	for b := range frame {
		frame[b] = leastPower
	}
	return frame
}

// Time returns the moment, in seconds, at which the 10 ms that a frame stands
// for begin. They lie in the middle of its window.
func Time(frame int) float64 {
	return float64(frame*Hop+(Window-Hop)/2) / Rate
}

// Analyser cuts a stream of samples into frames, which do not depend on how
// the stream is chunked. The zero value is ready to use.
type Analyser struct {
	window   [fftSize]float32 // emphasised samples that wait for a full window, then zeros
	filled   int
	previous float32
}

// Feed appends to dst the frames that samples complete.
func (a *Analyser) Feed(dst []Frame, samples []float32) []Frame {
	for len(samples) > 0 {
		n := min(len(samples), Window-a.filled)
		free := a.window[a.filled:][:n]
		previous := a.previous
		for i, x := range samples[:n] {
			free[i] = x - preEmphasis*previous
			previous = x
		}
		a.filled += n
		a.previous = previous
		samples = samples[n:]
		if a.filled == Window {
			dst = append(dst, melPower(&a.window))
			a.filled = copy(a.window[:], a.window[Hop:Window])
		}
	}
	return dst
}

// Frames returns the frames of a whole clip.
func Frames(samples []float32) []Frame {
	var a Analyser
	return a.Feed(make([]Frame, 0, len(samples)/Hop), samples)
}

func melPower(window *[fftSize]float32) (frame Frame) {
	var power [bins]float32
	powerSpectrum(&power, window)
	rising := float32(leastPower)
	for b, slope := range &melSlopes {
		var all, upper float32
		for _, bin := range slope {
			all += power[bin.place]
			upper += power[bin.place] * bin.height
		}
		if b > 0 {
			frame[b-1] = rising + max(0, all-upper)
		}
		rising = leastPower + upper
	}
	return frame
}

// melBin is a bin between the centres of two bands, whose triangles share it.
type melBin struct {
	place  uint8
	height float32 // of the upper band's triangle
}

// melSlopes holds the bins on the rising side of each band, and on the falling side of the last.
var melSlopes = func() (slopes [Bands + 1][]melBin) {
	low, high := math.Log1p(lowestHz/700.0), math.Log1p(highestHz/700.0)
	edge := func(i int) float64 {
		return 700*math.Expm1(low+(high-low)*float64(i)/(Bands+1))*fftSize/Rate - 0.5
	}
	for b := range slopes {
		left, right := edge(b), edge(b+1)
		for bin := math.Ceil(left); bin < right; bin++ {
			slopes[b] = append(slopes[b], melBin{placeOf(int(bin)), float32((bin - left) / (right - left))})
		}
	}
	return slopes
}()
