package encoder

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// StepFrames is the number of mel frames in a step.
const StepFrames = 2

// Time returns the moment, in seconds, at which a step begins.
func Time(step int) float64 { return features.Time(step * StepFrames) }

// Step describes 20 ms of sound.
type Step struct {
	// Vector points to the sound of speech that was made. Its phonetic part is
	// alike in any voice, and its cepstral part has the spectrum's detail, freed of
	// noise and echo. The length of each, up to about 1, is how sure that part is.
	Vector [Dimensions]float32
	Speech float32                    // the chance that somebody is speaking
	Frames [StepFrames]features.Frame // the spectrum, with no DC offset
}

// leastBatch steps are gathered before the network runs, which halves the cost of a live stream.
const leastBatch = 2

// stemInputs is stemSteps·stepInputs, rounded up to whole vectors.
const stemInputs = 208

// Stream encodes one signal. It is not safe for concurrent use.
type Stream struct {
	blocker  dcBlocker
	analyser features.Analyser
	leveller leveller
	stem     [stemInputs]float32 // the inputs of the latest steps, oldest first
	history  history

	frames  []features.Frame // from those of the next step to be given
	encoded int              // steps of frames that the network has had, up to Lookahead
	early   int              // of the next steps, which Flush has given already
}

// NewStream returns a stream that has heard nothing.
func NewStream() *Stream { return &Stream{history: newHistory()} }

// Feed takes mono samples at features.Rate, and passes on the steps that they
// complete. A step is valid only until use returns.
func (s *Stream) Feed(samples []float32, use func(*Step)) {
	var filtered [4 * features.Hop]float32
	s.frames = slices.Grow(s.frames, min(len(samples)/features.Hop, batchSteps*StepFrames))
	for chunk := range slices.Chunk(samples, len(filtered)) {
		s.blocker.filter(filtered[:], chunk)
		s.frames = s.analyser.Feed(s.frames, filtered[:len(chunk)])
		if s.waiting() >= batchSteps {
			s.encode(use)
		}
	}
	if s.waiting() >= leastBatch {
		s.encode(use)
	}
}

// Flush passes on the last steps, as if silence followed them. If more samples do, those steps are not given again.
func (s *Stream) Flush(use func(*Step)) {
	ending := *s
	ending.history = s.history.clone()
	ending.frames = slices.Clone(s.frames)
	ending.Finish(use)
	s.early = (len(s.frames) + StepFrames - 1) / StepFrames
}

// Finish is Flush for a stream that will not be used again, and so need not be copied.
func (s *Stream) Finish(use func(*Step)) {
	for range Lookahead*StepFrames + len(s.frames)%StepFrames {
		s.frames = append(s.frames, features.Silence())
	}
	for s.waiting() > 0 {
		s.encode(use)
	}
}

// waiting returns the number of steps that the network has yet to have.
func (s *Stream) waiting() int { return len(s.frames)/StepFrames - s.encoded }

func (s *Stream) framesOf(step int) *[StepFrames]features.Frame {
	return (*[StepFrames]features.Frame)(s.frames[step*StepFrames:])
}

// encode runs one batch through the network.
func (s *Stream) encode(use func(*Step)) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	steps := min(s.waiting(), batchSteps)
	for t := range steps {
		const newest = (stemSteps - 1) * stepInputs
		copy(s.stem[:newest], s.stem[stepInputs:])
		s.leveller.measure((*[stepInputs]float32)(s.stem[newest:]), s.framesOf(s.encoded+t))
		w.quantise(t, s.stem[:], noFloor)
	}
	outputs := trained().forward(w, &s.history, steps)

	// The first outputs of a stream describe the time before it began.
	before := min(Lookahead-s.encoded, steps)
	var step Step
	for t := before; t < steps; t++ {
		if s.early > 0 {
			s.early--
			continue
		}
		row := outputs.Row(t)
		step.Vector = [Dimensions]float32(row)
		step.Speech = float32(1 / (1 + math.Exp(-float64(row[Dimensions]))))
		step.Frames = *s.framesOf(t - before)
		use(&step)
	}
	s.encoded += before
	s.frames = slices.Delete(s.frames, 0, (steps-before)*StepFrames)
}
