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

// PeakEvents returns the events of the word in a clip, in order of time. A channel fires where
// the weighted projection of the word's vectors on its direction peaks.
func PeakEvents(clip []Frame, w Word) (events []Event) {
	if w.Start == w.End {
		return nil
	}
	// The narrow layout gives the same events whatever the rate of the recording.
	s := w.Spectrogram(clip, Narrow).Encode()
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

	for t := range s.Vectors {
		before, after := projected.Row(t), projected.Row(t+2)
		for i, y := range projected.Row(t + 1) {
			// None of these may be negative. One test of their sign bits is much quicker than three branches.
			signs := math.Float32bits(y*y-fireThreshold*fireThreshold) |
				math.Float32bits(y*(y-before[i])) |
				math.Float32bits(y*(y-after[i]))
			switch {
			case signs >= 1<<31:
			case y < 0:
				events = append(events, Event{i + directions, s.Time(t), float64(-y)})
			default:
				events = append(events, Event{i, s.Time(t), float64(y)})
			}
		}
	}
	return events
}
