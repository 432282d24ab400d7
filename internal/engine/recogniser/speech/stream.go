package speech

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	spoken   = aligner.Main   // the view by the encoder
	spectral = aligner.Signal // the view by the spectrum above the background

	stepsPerSecond = features.Rate / features.Hop / encoder.StepFrames
	vectorLength   = 10 * simd.Lanes // Tuning.VectorLength, as a constant

	// StreamBytes bounds the memory of a Stream.
	StreamBytes = 96 << 10
)

// BytesPerSecond is the memory that the frames of a second of audio take.
var BytesPerSecond = stepsPerSecond * aligner.FrameBytes(aligner.Views, vectorLength)

// Frames returns those of a whole clip of mono samples at features.Rate.
func Frames(samples []float32) []aligner.Frame {
	s := NewStream()
	return s.Finish(s.Feed(nil, samples))
}

// Stream turns samples into frames. One goroutine at a time may use it.
type Stream struct {
	encoder    *encoder.Stream
	foreground foreground
	detail     detail
	channel    channel
	samples    int
	steps      int
}

// NewStream returns a stream that has heard nothing.
func NewStream() *Stream { return &Stream{encoder: encoder.NewStream()} }

// Feed takes mono samples at features.Rate, and appends the frames that they complete to dst.
func (s *Stream) Feed(dst []aligner.Frame, samples []float32) []aligner.Frame {
	s.samples += len(samples)
	dst = slices.Grow(dst, len(samples)*stepsPerSecond/features.Rate+1)
	s.encoder.Feed(samples, s.appendTo(&dst))
	return dst
}

// Flush returns the last frames, as if silence followed them. The stream may go on.
func (s *Stream) Flush() (frames []aligner.Frame) {
	s.encoder.Flush(s.appendTo(&frames))
	return frames
}

// Finish appends the last frames to dst. It is quicker than Flush, but the stream must not be used again.
func (s *Stream) Finish(dst []aligner.Frame) []aligner.Frame {
	s.encoder.Finish(s.appendTo(&dst))
	return dst
}

// Seconds returns the length of the stream so far.
func (s *Stream) Seconds() float64 { return float64(s.samples) / features.Rate }

func (s *Stream) appendTo(frames *[]aligner.Frame) func(*encoder.Step) {
	return func(step *encoder.Step) { *frames = append(*frames, s.describe(step)) }
}

func (s *Stream) describe(step *encoder.Step) (f aligner.Frame) {
	f.Start = encoder.Time(s.steps)
	s.steps++

	// In both views a vector shortens as the sound fades.
	var v [vectorLength]float32
	copy(v[:], step.Vector[:])
	aligner.Scale(v[encoder.PhoneticDimensions:encoder.Dimensions], cepstralWeight)
	s.detail.measure(Tuning.DetailsOf(v[:]), &step.Frames)
	confidence := aligner.Norm(step.Vector[:]) / math.Sqrt2
	activity := step.Speech * min(1, confidence/sureConfidence)
	f.Views[spoken] = Tuning.Describe(v[:], activity, activity, confidence)

	clear(v[:])
	activity = s.foreground.measure((*features.Frame)(v[:]), &step.Frames)
	f.Views[spectral] = Tuning.Describe(v[:], activity, activity, aligner.UsualConfidence)

	decibels := 10 / math.Ln10 * features.Log(features.Wide.Power(&step.Frames[0])+features.Wide.Power(&step.Frames[1]))
	f.Views[spoken].Decibels = decibels
	f.Views[spectral].Decibels = decibels
	f.Views[spoken].Treble, f.Views[spoken].Narrow = s.channel.measure(&step.Frames[0])
	return f
}
