package speech

import (
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/limits"
)

const (
	longestExample = limits.WordSeconds * stepsPerSecond
	// longestRival is the most frames of a counter-example that is taken as one utterance.
	longestRival = 3 * stepsPerSecond
)

// Example is the part of a recording that teaches a word, or what is not one. It never changes.
type Example struct {
	*aligner.Example
	// Parts is the number of spoken parts that pauses divide it into. A signal is one, whatever its pauses.
	Parts int
	// Others is the number of utterances that it leaves out.
	Others int

	paused bool // whether it holds a pause
}

// NewExample finds the word in the frames of a recording.
func NewExample(id string, frames []aligner.Frame) *Example {
	view := viewOf(frames)
	phrase, others := phraseOf(frames, view)
	if phrase == nil {
		return &Example{Example: Tuning.NewExample(id, view, nil)}
	}
	e := &Example{Parts: 1, Others: others, paused: len(phrase) > 1}
	first, last := phrase[0].Start, phrase[len(phrase)-1].End
	if view == spoken {
		first, last = withoutFaintEnds(frames, first, last)
		e.Parts = len(phrase)
	}
	last = max(last, min(first+aligner.ShortestExample, len(frames)))
	e.Example = Tuning.NewExample(id, view, slices.Clone(frames[first:last]))
	return e
}

// NewCounterExample keeps a lone utterance as NewExample does, and anything else whole.
func NewCounterExample(id string, frames []aligner.Frame) *Example {
	if len(frames) <= 2*longestRival {
		if e := NewExample(id, frames); !e.Empty() && len(e.Frames) <= longestRival && e.Others == 0 {
			e.Rival = true
			e.Background = e.paused // Its parts may be said alone.
			return e
		}
	}
	e := &Example{Example: Tuning.NewExample(id, spoken, slices.Clone(frames))}
	e.Background = true
	return e
}

// Span returns the part of the recording that was kept.
func (e *Example) Span() hypothesis.Span {
	if e.Empty() {
		return hypothesis.Span{}
	}
	return Tuning.Span(e.Frames)
}

// Bytes estimates the memory that the example takes, with its share of the templates.
func (e *Example) Bytes() int {
	return len(e.Frames)*BytesPerSecond/stepsPerSecond +
		aligner.TemplateBytes(min(len(e.Frames), longestExample), Tuning.Dimensions)
}
