package aligner

import (
	"math"
	"slices"
	"unsafe"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/simd"
)

// View is a way of describing a frame. A template is made, and is listened for, in one of them.
type View int

// The views.
const (
	Main   View = iota // which every front end gives
	Signal             // of sound that is not speech, by its spectrum: whistles, bells and claps
	Views  = 2
)

// ActiveLevel is the activity above which a frame is not a pause.
const ActiveLevel = 0.5

// Frame is one step of the input. It never changes.
type Frame struct {
	Start float64 // in seconds
	Views [Views]Description
}

// Description is a frame in one view.
type Description struct {
	vector simd.Quantised
	length float32 // of the vector's Dimensions

	Activity   float32 // from 0 in a pause to 1
	Confidence float32 // in the vector's direction, from 0 to about 1

	// These are 0 unless the input is sound.
	Decibels float32
	Treble   float32 // the share of the sound that a telephone would lose
	Narrow   bool    // whether it has come through one
}

// Describe returns the description of a vector of VectorLength, which it changes.
// The vector keeps its direction and gets a length of at most 1. Another dimension
// makes up for what that lacks, so that a pause fits a pause exactly as well as the filler does.
func (t *Tuning) Describe(v []float32, length, activity, confidence float32) Description {
	Scale(v[:t.Dimensions], length/(Norm(v[:t.Dimensions])+1e-9))
	Scale(t.DetailsOf(v), length)
	v[t.Dimensions] = root(t.Filler) * (1 - length)
	d := Description{length: length, Activity: activity, Confidence: confidence}
	d.vector.Levels = make([]uint8, len(v))
	simd.Quantise(&d.vector, v, -math.MaxFloat32)
	return d
}

// FrameBytes returns the memory of a frame that has so many views, each with a vector of a length.
func FrameBytes(views, vectorLength int) int { return int(unsafe.Sizeof(Frame{})) + views*vectorLength }

// addTo adds the described vector, times a weight, to sum.
func (d *Description) addTo(sum []float32, weight float32) {
	for i, level := range d.vector.Levels[:len(sum)] {
		sum[i] += weight * (d.vector.Low + d.vector.Step*float32(level))
	}
}

// Span returns the time that some frames take. There must be one.
func (t *Tuning) Span(frames []Frame) hypothesis.Span {
	return hypothesis.Span{Start: frames[0].Start, End: frames[len(frames)-1].Start + t.Step}
}

// Silent reports whether some frames are all a pause.
func Silent(frames []Frame) bool {
	return !slices.ContainsFunc(frames, func(f Frame) bool {
		return max(f.Views[Main].Activity, f.Views[Signal].Activity) > ActiveLevel
	})
}

// Loudest returns the decibels of the loudest of some frames.
func Loudest(frames []Frame) float32 {
	decibels := float32(math.Inf(-1))
	for i := range frames {
		decibels = max(decibels, frames[i].Views[Main].Decibels)
	}
	return decibels
}

// Scale multiplies a vector by a gain.
func Scale(v []float32, gain float32) {
	for i := range v {
		v[i] *= gain
	}
}

// Norm returns the length of a vector.
func Norm(v []float32) float32 { return root(simd.Dot(v, v)) }

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }
