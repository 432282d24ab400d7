package speech

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	cepstra          = 12
	detailDimensions = 2 * cepstra // Each cepstrum is followed by its slope.
	// valleyFloor is the share of a frame's power below which noise would hide a band.
	valleyFloor = 1e-3
	slopeWeight = 0.9
)

// cosines take the levels of a telephone's bands to liftered cepstra. The first, which
// is the level, gives only its slope.
var cosines = func() simd.Rows {
	bands := features.Narrow.Bands()
	basis := simd.NewRows(bands, cepstra)
	for b := range bands {
		for k := range cepstra {
			lifter := max(0.2, math.Sqrt(float64(k)))
			basis.Row(b)[k] = float32(lifter * math.Cos(math.Pi*float64(k)*(float64(b)+0.5)/float64(bands)))
		}
	}
	return basis
}()

// detail follows the cepstra of the sound as it is. Unlike the encoder's vector they
// keep the voice and the room, which helps to tell one speaker's words apart.
type detail struct {
	earlier [2][simd.Lanes]float32 // the cepstra of the last two steps, newest first
	started bool
	mixer   simd.Mixer
}

// measure sets dst to a step's cepstra and their slopes, with a length of 1.
func (d *detail) measure(dst []float32, frames *[encoder.StepFrames]features.Frame) {
	floor := valleyFloor * (features.Narrow.Power(&frames[0]) + features.Narrow.Power(&frames[1]))
	var levels features.Frame
	for b := range features.Narrow.Bands() {
		levels[b] = features.Log(frames[0][b] + frames[1][b] + floor)
	}
	d.mixer.Reset()
	d.mixer.AddRow(levels[:features.Narrow.Bands()])
	var now [simd.Lanes]float32
	d.mixer.Mix(simd.Rows{Data: now[:], Stride: len(now)}, cosines, len(now))
	if !d.started {
		d.earlier = [2][simd.Lanes]float32{now, now}
		d.started = true
	}
	for k := range cepstra {
		dst[k] = (now[k] + d.earlier[0][k]) / 2
		dst[cepstra+k] = slopeWeight * (now[k] - d.earlier[1][k])
	}
	dst[0] = 0
	aligner.Scale(dst, 1/(aligner.Norm(dst)+1))
	d.earlier = [2][simd.Lanes]float32{now, d.earlier[0]}
}
