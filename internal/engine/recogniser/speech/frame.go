package speech

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/simd"
)

// view is a way of describing sound. A template is made, and is listened for, in one of them.
type view int

const (
	spoken   view = iota // by the encoder, for speech
	spectral             // by the spectrum above the background, for whistles, bells and claps
	views    = 2
)

// A vector has the sound's direction, shortened as the sound fades, and then
// one dimension that grows in its place, so that a pause fits a pause.
// The search uses no more than that. The detail that follows is for run-offs.
const (
	quietDimension = encoder.Dimensions
	firstDetail    = quietDimension + 4 // simd.Dense takes its inputs in fours.
	vectorLength   = 10 * simd.Lanes
)

type vector [vectorLength]float32

// sound returns the part of a vector that says what was heard.
func (v *vector) sound() []float32 { return v[:quietDimension] }

// description is 20 ms of sound in one view.
type description struct {
	levels     [vectorLength]uint8
	low, step  float32 // as in simd.Quantised
	activity   float32 // from 0 in a pause to 1
	confidence float32 // in the direction, from 0 to about 1
	decibels   float32
	treble     float32 // the share of the sound that a telephone would lose
	narrow     bool    // whether it has come through one
}

// frame is 20 ms of sound in each view.
type frame [views]description

// set describes a sound whose direction v gives, at any length. It changes v.
func (d *description) set(v *vector, activity, confidence float32) {
	scale(v.sound(), activity/(length(v.sound())+1e-9))
	scale(v[firstDetail:], activity)
	v[quietDimension] = quietLength() * (1 - activity)
	q := simd.Quantised{Levels: d.levels[:]}
	simd.Quantise(&q, v[:], -math.MaxFloat32)
	d.low = q.Low
	d.step = q.Step
	d.activity = activity
	d.confidence = confidence
}

// quietLength makes a pause fit a pause exactly as well as the filler does, so that silence is no evidence.
func quietLength() float32 { return root(tuning.Filler) }

func (d *description) quantised() simd.Quantised {
	return simd.Quantised{Levels: d.levels[:], Low: d.low, Step: d.step}
}

// addTo adds the described vector, times a weight, to sum.
func (d *description) addTo(sum []float32, weight float32) {
	for i, level := range d.levels[:len(sum)] {
		sum[i] += weight * (d.low + d.step*float32(level))
	}
}

// loudest returns the decibels of the loudest of some frames.
func loudest(frames []frame) float32 {
	decibels := float32(math.Inf(-1))
	for i := range frames {
		decibels = max(decibels, frames[i][spoken].decibels)
	}
	return decibels
}

func scale(v []float32, gain float32) {
	for i := range v {
		v[i] *= gain
	}
}

func length(v []float32) float32 { return root(simd.Dot(v, v)) }

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// frontEnd turns samples into frames.
type frontEnd struct {
	encoder    *encoder.Stream
	foreground foreground
	detail     detail
	channel    channel
}

func newFrontEnd() frontEnd { return frontEnd{encoder: encoder.NewStream()} }

func (f *frontEnd) describe(step *encoder.Step) (described frame) {
	var v vector
	copy(v[:], step.Vector[:])
	scale(v[encoder.PhoneticDimensions:encoder.Dimensions], tuning.Cepstral)
	f.detail.measure(v[firstDetail:][:detailDimensions], &step.Frames)
	confidence := length(step.Vector[:]) / math.Sqrt2
	described[spoken].set(&v, step.Speech*min(1, confidence/tuning.SureConfidence), confidence)

	v = vector{}
	activity := f.foreground.measure((*features.Frame)(v[:]), &step.Frames)
	described[spectral].set(&v, activity, usualConfidence)

	decibels := 10 / math.Ln10 * features.Log(features.Wide.Power(&step.Frames[0])+features.Wide.Power(&step.Frames[1]))
	described[spoken].decibels = decibels
	described[spectral].decibels = decibels
	described[spoken].treble, described[spoken].narrow = f.channel.measure(&step.Frames[0])
	return described
}
