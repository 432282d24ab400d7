package speech

import (
	"slices"
	"unsafe"

	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/features"
)

// BytesPerSecond is the memory that a Recording takes for each second of audio.
const BytesPerSecond = stepsPerSecond * int(unsafe.Sizeof(frame{}))

const stepsPerSecond = features.Rate / features.Hop / encoder.StepFrames

// Recording is a whole clip, encoded. It never changes.
type Recording struct{ frames []frame }

// Record encodes mono samples at features.Rate.
func Record(samples []float32) *Recording {
	r := NewRecorder()
	r.Feed(samples)
	return r.Finish()
}

// Seconds returns the length of the recording.
func (r *Recording) Seconds() float64 { return float64(len(r.frames)) / stepsPerSecond }

// Silent reports whether the recording holds nothing but silence or steady noise.
func (r *Recording) Silent() bool {
	return !slices.ContainsFunc(r.frames, func(f frame) bool {
		return max(f[spoken].activity, f[spectral].activity) > activeLevel
	})
}

// Recorder is Record for samples that are too many to hold at once.
type Recorder struct {
	frontEnd
	frames []frame
}

// NewRecorder returns a recorder that has heard nothing.
func NewRecorder() *Recorder { return &Recorder{frontEnd: newFrontEnd()} }

// Feed takes the next samples.
func (r *Recorder) Feed(samples []float32) {
	steps := len(samples)/(features.Hop*encoder.StepFrames) + 1
	r.frames = slices.Grow(r.frames, steps)
	r.encoder.Feed(samples, r.keep)
}

// Finish returns the recording. The recorder must not be used again.
func (r *Recorder) Finish() *Recording {
	r.encoder.Finish(r.keep)
	return &Recording{r.frames}
}

func (r *Recorder) keep(step *encoder.Step) {
	r.frames = append(r.frames, r.describe(step))
}
