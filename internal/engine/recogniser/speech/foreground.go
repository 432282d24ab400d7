package speech

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/features"
)

// These are ratios of power.
const (
	// backgroundRise is the most that the background rises in a step, which makes 7.5 dB a second.
	backgroundRise = 1.035
	// backgroundMargin is by how much a band must exceed its background to count.
	backgroundMargin = 6
	// backgroundDepth is how far below the peak the background is followed.
	backgroundDepth = 1e-6
	// peakFall is how the peak falls in a step, which makes 10 dB a second.
	peakFall = 0.955
	// leastPeak is the power below which the peak does not fall.
	leastPeak = 1e-5
	// silentShare is the share of the peak at which a sound has died away.
	silentShare = 0.003
	// fullShare is the share of the peak from which a sound counts in full.
	fullShare = 0.1
)

// foreground separates passing sounds from the steady background, which it
// takes to be the recent minimum of each band. The zero value is ready to use.
type foreground struct {
	smoothed, background features.Frame
	peak                 float32 // of the foreground's power, falling slowly
}

// measure sets shape to the spectrum of a step's foreground, and returns its loudness from 0 to 1.
func (f *foreground) measure(shape *features.Frame, frames *[encoder.StepFrames]features.Frame) (activity float32) {
	var power features.Frame
	for b := range power {
		power[b] = (frames[0][b] + frames[1][b]) / 2
	}
	if f.peak == 0 {
		// A clip may start in the middle of a tone, which is no part of its background.
		f.smoothed = power
		f.background = features.Flatten(&power)
	}
	var total, background float32
	for b, p := range power {
		f.smoothed[b] += (p - f.smoothed[b]) / 2
		f.background[b] = max(min(f.background[b]*backgroundRise, f.smoothed[b]), f.peak*backgroundDepth)
		shape[b] = max(0, p-backgroundMargin*f.background[b])
		total += shape[b]
		background += f.background[b]
	}
	f.peak = max(f.peak*peakFall, total, background*backgroundMargin, leastPeak)

	// Amplitudes less half their mean tell tones apart, and leave a clap a shape of its own.
	var mean float32
	for b, p := range shape {
		shape[b] = float32(math.Sqrt(float64(p)))
		mean += shape[b] / features.Bands
	}
	for b := range shape {
		shape[b] -= mean / 2
	}
	level := features.Log(total/f.peak/silentShare+1e-9) / features.Log(fullShare/silentShare)
	return min(max(level, 0), 1)
}
