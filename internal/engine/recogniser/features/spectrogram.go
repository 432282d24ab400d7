package features

import "math"

// fadeFrames are made up at each end of a word, so that one which was cut off
// sharply starts and stops as others do.
const fadeFrames = 2

// Spectrogram is a word on one layout: smoothed, and scaled so that its
// loudest frame has a power of 1 above the noise.
type Spectrogram struct {
	first  int // the place of frames[0] in the clip
	frames []Frame
	noise  Frame
	layout Layout
}

// Spectrogram takes the word, which must not be empty, out of its clip.
func (w *Word) Spectrogram(clip []Frame, layout Layout) *Spectrogram {
	s := &Spectrogram{first: w.Start - fadeFrames, frames: make([]Frame, w.End-w.Start+2*fadeFrames), layout: layout}
	word := s.frames[fadeFrames:][:w.End-w.Start]
	loudest := float32(leastPower)
	for i := range word {
		t := w.Start + i
		before := &clip[max(t-1, 0)]
		f := &clip[t]
		after := &clip[min(t+1, len(clip)-1)]
		var power float32
		for b := range layout.Bands() {
			word[i][b] = (before[b] + f[b] + after[b]) / 3
			power += max(0, word[i][b]-w.Noise[b])
		}
		loudest = max(loudest, power)
	}
	for b := range layout.Bands() {
		s.noise[b] = w.Noise[b] / loudest
		for i := range word {
			word[i][b] /= loudest
		}
		fade := func(p float32) float32 { return min(p, p/3+s.noise[b]) }
		for i := range fadeFrames {
			left := fadeFrames - i
			right := len(s.frames) - 1 - fadeFrames + i
			s.frames[left-1][b] = fade(s.frames[left][b])
			s.frames[right+1][b] = fade(s.frames[right][b])
		}
	}
	return s
}

// levels returns the logarithm of each frame, with most of the noise taken out.
// Floors hide the valleys that other noise or an echo would fill.
func (s *Spectrogram) levels() []Frame {
	levels := make([]Frame, len(s.frames))
	bands := s.layout.Bands()
	var peak float32
	for t := range levels {
		for b, p := range s.frames[t][:bands] {
			levels[t][b] = max(p-0.7*s.noise[b], 0.15*p)
			peak = max(peak, levels[t][b])
		}
	}
	var echo Frame
	for t := range levels {
		floor := 1e-6*peak + 5e-3*s.layout.Power(&levels[t])/float32(bands)
		for b, p := range levels[t][:bands] {
			levels[t][b] = Log(p + floor + 4e-3*echo[b])
			echo[b] = max(0.8*echo[b], p)
		}
	}
	return levels
}

// loudness weighs each frame, from 0 to 1, by its power clear of the noise.
func (s *Spectrogram) loudness() []float32 {
	weights := make([]float32, len(s.frames))
	var loudest float32
	for t := range weights {
		for b, p := range s.frames[t][:s.layout.Bands()] {
			weights[t] += max(p-2*s.noise[b], p/1000)
		}
		loudest = max(loudest, weights[t])
	}
	for t, power := range weights {
		weights[t] = pow(max(1+decibels(power/loudest)/48, 0.02), 0.25)
	}
	return weights
}

// Log is the natural logarithm to within 1e-4, several times as fast as math.Log.
func Log(x float32) float32 {
	bits := math.Float32bits(x)
	mantissa := math.Float32frombits(bits&(1<<23-1) | 127<<23)
	z := (mantissa - math.Sqrt2) / (mantissa + math.Sqrt2)
	return (float32(bits>>23)-126.5)*math.Ln2 + z*(2+z*z*(2.0/3))
}

func pow(x, y float32) float32 { return float32(math.Exp(float64(y * Log(x)))) }
