package features

import (
	"math"
	"math/rand/v2"

	"github.com/engram/engram/internal/engine/simd"
)

// Channels is the number of event channels: both signs of each direction.
const Channels = 2 * directions

const (
	directions    = 128
	fireThreshold = 1.2 // in standard deviations of a projection
)

// projections holds, for each dimension, its part in every direction. The
// directions are random orthogonal bases, scaled so that a unit vector's
// projections have unit variance. Users store events, so the seed is fixed.
var projections = func() simd.Rows {
	p := simd.NewRows(Dimensions, directions)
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
			p.Row(d)[i] = float32(v[d] * math.Sqrt(Dimensions))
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

// Peaks returns the events of each frame. A channel fires where the weighted
// projection on its direction peaks.
func (s Sequence) Peaks() [][]Peak {
	mixer := borrowMixer()
	defer mixers.Put(mixer)
	for t, v := range s.Vectors {
		for d := range v {
			v[d] *= s.Weights[t]
		}
		mixer.AddRow(v[:])
	}
	projected := simd.NewRows(len(s.Vectors)+2, directions) // between two rows of zeros
	mixer.Mix(projected.From(1, 0), projections, directions)

	peaks, all := make([][]Peak, len(s.Vectors)), make([]Peak, 0, 16*len(s.Vectors))
	for t := range peaks {
		first, before, after := len(all), projected.Row(t), projected.Row(t+2)
		for i, y := range projected.Row(t + 1) {
			// None of these may be negative. One test of their sign bits is much quicker than three branches.
			if math.Float32bits(y*y-fireThreshold*fireThreshold)|math.Float32bits(y*(y-before[i]))|math.Float32bits(y*(y-after[i])) >= 1<<31 {
				continue
			}
			if y < 0 {
				i, y = i+directions, -y
			}
			all = append(all, Peak{int32(i), y})
		}
		peaks[t] = all[first:len(all):len(all)]
	}
	return peaks
}

// EventsOf lists the peaks of each frame as events, given the time of a frame.
func EventsOf(peaks [][]Peak, timeOf func(frame int) float64) (events []Event) {
	for t, frame := range peaks {
		for _, p := range frame {
			events = append(events, Event{int(p.Channel), timeOf(t), float64(p.Strength)})
		}
	}
	return events
}
