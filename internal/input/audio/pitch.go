package audio

import (
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

// These count samples at Rate.
const (
	pitchWindow   = Rate / 50
	longestPeriod = Rate / 25
)

// Pitch returns the median pitch of the loud parts of some samples in hertz, or 0 if too few have one.
func Pitch(samples []float32) float64 {
	const enough = 15
	var powers []float32
	for rest := samples; len(rest) >= pitchWindow+longestPeriod; rest = rest[pitchWindow:] {
		powers = append(powers, simd.Dot(rest[:pitchWindow], rest[:pitchWindow]))
	}
	loud := slices.Max(append(powers, 0)) / 50
	var periods []int
	for i, power := range powers {
		if power <= loud || len(periods) == enough {
			continue
		}
		if lag := period(samples[i*pitchWindow:], power); lag > 0 {
			periods = append(periods, lag)
		}
	}
	if len(periods) < 2 {
		return 0
	}
	slices.Sort(periods)
	return Rate / float64(periods[len(periods)/2])
}

// period returns that of the window which x starts with, or 0 for noise.
// It uses the YIN method (de Cheveigné and Kawahara, 2002).
func period(x []float32, power float32) int {
	const periodic = 0.2
	var previous, sum float32
	shifted := power
	for lag := 1; lag < longestPeriod; lag++ {
		shifted += x[lag+pitchWindow-1]*x[lag+pitchWindow-1] - x[lag-1]*x[lag-1]
		difference := 1 - 2*simd.Dot(x[:pitchWindow], x[lag:][:pitchWindow])/(power+shifted)
		if previous*float32(lag-1) < periodic*sum && difference > previous {
			return lag - 1
		}
		sum += difference
		previous = difference
	}
	return 0
}
