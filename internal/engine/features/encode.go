package features

import "math"

// The shape of a vector.
const (
	Cepstra     = 11
	slowCepstra = 8
	Dimensions  = 2*Cepstra + slowCepstra
	SlopeReach  = 5 // frames on each side that a vector depends on
)

// Cepstrum is the liftered cosine transform of a frame's log power.
type Cepstrum [Cepstra]float32

// Vector describes one frame: its cepstrum, then the fast and the slow slopes
// of that. Its length is 1.
type Vector [Dimensions]float32

// Sequence is a sound as the recognisers compare it.
type Sequence struct {
	Vectors []Vector
	Weights []float32 // the loudness of each, from 0 to 1
}

// Encode describes the frames of one word, whatever its gain.
func Encode(frames []Frame, layout Layout) Sequence {
	var peak, loudest float32
	smooth := make([]Frame, len(frames))
	for t := range frames {
		peak = max(peak, layout.Peak(&frames[t]))
		smooth[t] = Smooth(&frames[max(t-1, 0)], &frames[t], &frames[min(t+1, len(frames)-1)])
		loudest = max(loudest, layout.Power(&smooth[t]))
	}
	s := Sequence{make([]Vector, len(frames)), make([]float32, len(frames))}
	cepstra := make([]Cepstrum, len(frames))
	for t := range smooth {
		cepstra[t] = layout.Cepstrum(&smooth[t], peak)
		s.Weights[t] = Loudness(layout.Power(&smooth[t]), loudest)
	}
	centre(cepstra, s.Weights)
	for t := range cepstra {
		s.Vectors[t] = VectorAt(cepstra, t)
	}
	return s
}

// Smooth blends a frame with its neighbours, which evens out pitch pulses.
func Smooth(before, f, after *Frame) (smooth Frame) {
	for b := range smooth {
		smooth[b] = 0.4*f[b] + 0.3*(before[b]+after[b])
	}
	return smooth
}

// Loudness weighs a frame by its power beside the loudest frame's.
func Loudness(power, loudest float32) float32 {
	decibels := 10 * math.Log10(float64(power/loudest))
	return float32(math.Pow(min(max(1+decibels/60, 0.02), 1), 0.4))
}

// Cepstrum transforms a frame of a sound whose strongest band has the power
// peak. Floors under the power hide the valleys that noise would fill.
func (l Layout) Cepstrum(f *Frame, peak float32) (c Cepstrum) {
	floor := 1e-4*peak + 0.03*l.Power(f)/float32(l.Bands())
	for b, basis := range cosineBases[l] {
		level := float32(math.Log(float64((f[b] + floor) / peak)))
		for k := range c {
			c[k] += level * basis[k]
		}
	}
	return c
}

var cosineBases = func() (bases [Layouts][]Cepstrum) {
	for l := range bases {
		n := float64(Layout(l).Bands())
		bases[l] = make([]Cepstrum, int(n))
		for b := range bases[l] {
			bases[l][b][0] = float32(0.25 / math.Sqrt(n))
			for k := 1.0; k < Cepstra; k++ {
				bases[l][b][int(k)] = float32(math.Sqrt(2*k/n) * math.Cos(math.Pi*k*(float64(b)+0.5)/n))
			}
		}
	}
	return bases
}()

// centre takes away the mean level, and half of the mean spectrum, which is
// partly the microphone's and partly the word's.
func centre(cepstra []Cepstrum, weights []float32) {
	var sum Cepstrum
	var total float32
	for t, w := range weights {
		total += w
		for k := range sum {
			sum[k] += w * cepstra[t][k]
		}
	}
	sum[0] *= 2
	for t := range cepstra {
		for k := range sum {
			cepstra[t][k] -= sum[k] / (2 * total)
		}
	}
}

// VectorAt describes frame t of some centred cepstra, whose ends repeat.
func VectorAt(cepstra []Cepstrum, t int) (v Vector) {
	copy(v[:], cepstra[t][:])
	addSlope(v[Cepstra:2*Cepstra], cepstra, t, 2, 4)
	addSlope(v[2*Cepstra:], cepstra, t, SlopeReach, 6)
	var energy float32
	for _, x := range &v {
		energy += x * x
	}
	scale := float32(1 / (math.Sqrt(float64(energy)) + 1e-6))
	for d := range v {
		v[d] *= scale
	}
	return v
}

// addSlope adds gain times the least-squares slope over frames t ± reach.
func addSlope(dst []float32, cepstra []Cepstrum, t, reach int, gain float32) {
	gain *= 3 / float32(reach*(reach+1)*(2*reach+1))
	for j := 1; j <= reach; j++ {
		after, before := &cepstra[min(t+j, len(cepstra)-1)], &cepstra[max(t-j, 0)]
		for k := range dst {
			dst[k] += gain * float32(j) * (after[k] - before[k])
		}
	}
}
