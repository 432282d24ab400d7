package features

import (
	"math"
	"sync"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	// cepstra is how many cepstral coefficients describe a frame.
	cepstra = 12
	// curvatures is how many of the lowest cepstra also give their second derivative.
	curvatures = 6
	// reach is how many frames on each side a vector depends on.
	reach = 6
)

// Stride is the number of frames from one vector to the next.
const Stride = 2

// Dimensions is the length of a Vector.
const Dimensions = 2*cepstra + curvatures

// Vector describes one frame: its cepstra, their slopes and their curvatures.
// Its length is 1, or less if the frame is featureless.
type Vector [Dimensions]float32

// Sequence is a word as the front end peaks describes it.
type Sequence struct {
	first   int // the frame of the clip that the first vector describes
	Vectors []Vector
	Weights []float32 // by loudness and by change, up to about 1
}

// Time returns the moment in the clip that vector i describes.
func (s Sequence) Time(i int) float64 { return max(0, Time(s.first+i*Stride)) }

// Encode describes the word.
func (s *Spectrogram) Encode() Sequence {
	levels := s.levels()
	mixer := borrowMixer()
	defer mixers.Put(mixer)
	for t := -reach; t < len(levels)+reach; t++ {
		mixer.AddRow(levels[min(max(t, 0), len(levels)-1)][:s.layout.Bands()])
	}
	transformed := simd.NewRows(mixer.Len(), cepstra)
	mixer.Mix(transformed, cosineBases[s.layout], transformed.Stride)
	sequence := describe(track{transformed}, s.loudness())
	sequence.first = s.first
	return sequence
}

var mixers = sync.Pool{New: func() any { return new(simd.Mixer) }}

func borrowMixer() *simd.Mixer {
	mixer := mixers.Get().(*simd.Mixer)
	mixer.Reset()
	return mixer
}

// cosineBases take a frame's levels to its liftered cepstra, with a row for each band.
var cosineBases = func() (bases [Layouts]simd.Rows) {
	for layout := range bases {
		bands := Layout(layout).Bands()
		bases[layout] = simd.NewRows(bands, cepstra)
		n := float64(bands)
		for b := range bands {
			for k := range cepstra {
				lifter := max(0.2, math.Sqrt2*math.Pow(float64(k), 0.4))
				cosine := math.Cos(math.Pi * float64(k) * (float64(b) + 0.5) / n)
				bases[layout].Row(b)[k] = float32(lifter * cosine / math.Sqrt(n))
			}
		}
	}
	return bases
}()

// track holds the cepstra of frames −reach onwards.
type track struct{ simd.Rows }

func (c track) at(t int) *[cepstra]float32 { return (*[cepstra]float32)(c.Data[(t+reach)*c.Stride:]) }

var (
	// centring is the share of each cepstrum's mean that is taken away. The
	// level and the tilt are mostly the microphone's, and the detail the word's.
	centring = [cepstra]float32{1, 0.7, 0.7, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25}
	// motion is the weight of each cepstrum's slope and curvature.
	motion = [cepstra]float32{2, 1.2, 1.1, 1.05, 1, 0.95, 0.95, 0.9, 0.9, 0.9, 0.85, 0.85}
)

func describe(c track, loudness []float32) Sequence {
	var centre [cepstra]float32
	var total float32
	for t, w := range loudness {
		total += w
		for k, x := range c.at(t) {
			centre[k] += w * x
		}
	}
	for k := range centre {
		centre[k] *= centring[k] / total
	}
	n := (len(loudness) + Stride - 1) / Stride
	s := Sequence{Vectors: make([]Vector, n), Weights: make([]float32, n)}
	for i := range s.Vectors {
		v := &s.Vectors[i]
		c.derive(v, i*Stride, &centre)
		s.Weights[i] = loudness[i*Stride] * pow(v.balance()/40, 0.05)
	}
	return s
}

// derive sets v to frame t's centred cepstra, their slopes and their curvatures.
func (c track) derive(v *Vector, t int, centre *[cepstra]float32) {
	// bN and aN are the cepstra N frames before and after.
	here := c.at(t)
	b1, a1 := c.at(t-1), c.at(t+1)
	b2, a2 := c.at(t-2), c.at(t+2)
	b3, a3 := c.at(t-3), c.at(t+3)
	for k := range cepstra {
		v[k] = here[k] - centre[k]
		v[cepstra+k] = 0.21 * motion[k] * (a1[k] - b1[k] + 2*(a2[k]-b2[k]) + 3*(a3[k]-b3[k]))
	}
	b4, a4 := c.at(t-4), c.at(t+4)
	b6, a6 := c.at(t-reach), c.at(t+reach)
	for k := range curvatures {
		v[2*cepstra+k] = 0.125 * motion[k] * (a3[k] + b3[k] + a4[k] + b4[k] + a6[k] + b6[k] - 6*here[k])
	}
}

// balance brings the still and the moving parts of a vector halfway to equal
// lengths, and the whole to a length of about 1. It returns the energy that
// the moving part had.
func (v *Vector) balance() float32 {
	still := energy(v[:cepstra])
	moving := energy(v[cepstra:])
	gain := root(root((still + 4) / (moving + 4)))
	scale := 1 / root(still+gain*gain*moving+9)
	for d := range cepstra {
		v[d] *= scale
	}
	for d := cepstra; d < Dimensions; d++ {
		v[d] *= gain * scale
	}
	return moving + 1
}

func energy(v []float32) (sum float32) {
	for _, x := range v {
		sum += x * x
	}
	return sum
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }
