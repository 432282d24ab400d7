package features

import "slices"

const noiseStep = 5 // frames that are averaged before their quiet is judged

// quietOf returns the power that each band exceeds seven eighths of the time,
// and the number of frames that are not digital silence, which it leaves out.
func quietOf(frames []Frame) (quiet Frame, live int) {
	sums := make([]Frame, 0, len(frames)/noiseStep+1)
	for t := range frames {
		if Wide.Power(&frames[t]) < silentPower {
			continue
		}
		if live%noiseStep == 0 {
			sums = append(sums, Frame{})
		}
		live++
		for b, p := range &frames[t] {
			sums[len(sums)-1][b] += p
		}
	}
	if live == 0 {
		return quiet, 0
	}
	powers := make([]float32, max(1, live/noiseStep))
	for b := range quiet {
		for i := range powers {
			powers[i] = sums[i][b]
		}
		slices.Sort(powers)
		quiet[b] = powers[len(powers)/8] / noiseStep
	}
	return quiet, live
}

// Flatten shaves the peaks off a spectrum. In a tightly cut clip, those of the
// quietest part are formants and not noise.
func Flatten(f *Frame) Frame {
	const slope = 1.4 // the greatest ratio between neighbouring bands
	flat := *f
	for b := 1; b < narrowBands; b++ {
		flat[b] = min(flat[b], flat[b-1]*slope)
	}
	for b := narrowBands - 2; b >= 0; b-- {
		flat[b] = min(flat[b], flat[b+1]*slope)
	}
	return flat
}
