package features

import (
	"math"
	"math/rand/v2"
)

// Channels is the number of event channels: both signs of each direction.
const Channels = 2 * directions

const (
	directions    = 128
	fireThreshold = 1.0 // in standard deviations of a projection
)

// projections holds, for each dimension, its part in every direction. The
// directions are random orthogonal bases, scaled so that a unit vector's
// projections have unit variance. Users store events, so the seed is fixed.
var projections = func() (p [Dimensions][directions]float32) {
	random := rand.NewPCG(1, 1)
	var basis [directions][Dimensions]float64
	for i := range basis {
		v := &basis[i]
		for d := range v {
			v[d] = float64(int64(random.Uint64()))
		}
		for j := i - i%Dimensions; j < i; j++ {
			along := dot(v, &basis[j])
			for d := range v {
				v[d] -= along * basis[j][d]
			}
		}
		norm := math.Sqrt(dot(v, v))
		for d := range v {
			v[d] /= norm
			p[d][i] = float32(v[d] * math.Sqrt(Dimensions))
		}
	}
	return p
}()

func dot(a, b *[Dimensions]float64) (sum float64) {
	for d := range a {
		sum += a[d] * b[d]
	}
	return sum
}

// Peak is an event within a frame.
type Peak struct {
	Channel  int32
	Strength float32
}

// Detector finds the events in a stream of vectors: a channel fires where the
// projection on its direction peaks. The zero value is ready to use.
type Detector struct {
	earlier, last [directions]float32
}

// Next takes a vector and appends to dst the peaks of the frame before it.
// A weight of 0 ends the stream.
func (d *Detector) Next(dst []Peak, v *Vector, weight float32) []Peak {
	var next [directions]float32
	for k, x := range v {
		for i, p := range &projections[k] {
			next[i] += weight * x * p
		}
	}
	for i, y := range &d.last {
		switch {
		case y > fireThreshold && y > d.earlier[i] && y >= next[i]:
			dst = append(dst, Peak{int32(i), y})
		case y < -fireThreshold && y < d.earlier[i] && y <= next[i]:
			dst = append(dst, Peak{int32(directions + i), -y})
		}
	}
	d.earlier, d.last = d.last, next
	return dst
}

// Peaks returns the events of each frame.
func (s Sequence) Peaks() [][]Peak {
	var d Detector
	peaks := make([][]Peak, len(s.Vectors)+1)
	all := make([]Peak, 0, 12*len(s.Vectors))
	for t := range peaks {
		v, weight := &Vector{}, float32(0)
		if t < len(s.Vectors) {
			v, weight = &s.Vectors[t], s.Weights[t]
		}
		first := len(all)
		all = d.Next(all, v, weight)
		peaks[t] = all[first:len(all):len(all)]
	}
	return peaks[1:]
}

// Events returns the sequence's events in order of time, given the place of
// its first frame in the recording.
func (s Sequence) Events(firstFrame int) []Event {
	var events []Event
	for t, peaks := range s.Peaks() {
		for _, p := range peaks {
			events = append(events, Event{int(p.Channel), Time(firstFrame + t), float64(p.Strength)})
		}
	}
	return events
}
