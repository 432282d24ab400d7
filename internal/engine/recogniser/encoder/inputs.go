package encoder

import "github.com/engram/engram/internal/engine/recogniser/features"

// dcBlocker is a high-pass filter at about 50 Hz. It starts from the first
// sample that it passes, so a constant offset does not even make a click.
type dcBlocker struct {
	seen          int
	input, output float32
}

const (
	blockerPole = 0.98
	// mutedSamples are silenced at the start, where a resampler makes an offset ring.
	mutedSamples = 128
	// leastOutput stops the filter's decay short of denormal numbers, which are slow.
	leastOutput = 1e-15
)

func (b *dcBlocker) filter(dst, src []float32) {
	for ; b.seen < mutedSamples && len(src) > 0; b.seen++ {
		b.input = src[0]
		dst[0] = 0
		dst = dst[1:]
		src = src[1:]
	}
	input := b.input
	output := b.output
	for i, x := range src {
		output = (x - input + leastOutput) + blockerPole*output
		input = x
		dst[i] = output
	}
	b.input = input
	b.output = output
}

// Levels are natural logarithms of power. training/encoder/frontend.py has the same constants.
const (
	leastPeak  = -11.512925 // which is ln 1e-5
	peakDecay  = 0.046      // in a step, which makes 10 dB a second
	levelRange = 16         // below the peak, beyond which all levels are alike
)

// leveller measures frames against a peak that decays slowly, so that gain does not matter.
type leveller struct {
	headroom float32 // by which the peak is above leastPeak
}

// measure sets dst to the network's inputs for one step.
func (l *leveller) measure(dst *[stepInputs]float32, frames *[StepFrames]features.Frame) {
	levels := dst[:StepFrames*features.Bands]
	var loudest float32
	for i := range levels {
		power := frames[i/features.Bands][i%features.Bands]
		levels[i] = features.Log(power)
		if power > loudest {
			loudest = power
		}
	}
	headroom := max(l.headroom-peakDecay, features.Log(loudest)-leastPeak, 0)
	for i, level := range levels {
		levels[i] = max(level-(headroom+leastPeak), -levelRange)/4 + 2
	}
	dst[len(levels)] = min(max(headroom-l.headroom, 0), 4) / 2
	l.headroom = headroom
}
