package speech

import (
	"slices"
	"unsafe"

	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/limits"
)

const (
	shortestExample = 4 // frames
	longestExample  = limits.WordSeconds * stepsPerSecond
	// longestRival is the most frames of a counter-example that is taken as one utterance.
	longestRival = 3 * stepsPerSecond
)

// Example is the part of a recording that teaches a word, or what is not one. It never changes.
type Example struct {
	id     string
	frames []frame // none if the recording is silent
	first  int     // the place of frames[0] in the recording
	view   view

	parts  int // that pauses divide it into
	others int // utterances that it leaves out

	// rival is the template of a counter-example that is one utterance. Any other is
	// background, and has all the frames.
	rival *template
}

// NewExample finds the word in a recording.
func NewExample(id string, r *Recording) *Example {
	e := &Example{id: id, view: viewOf(r.frames)}
	phrase, others := phraseOf(r.frames, e.view)
	if phrase == nil {
		return e
	}
	first, last := phrase[0].Start, phrase[len(phrase)-1].End
	if e.view == spoken {
		first, last = withoutFaintEnds(r.frames, first, last)
	}
	e.first = first
	e.parts = len(phrase)
	e.others = others
	last = max(last, min(first+shortestExample, len(r.frames)))
	e.frames = slices.Clone(r.frames[e.first:last])
	return e
}

// NewCounterExample keeps a lone utterance as NewExample does, and anything else whole.
func NewCounterExample(id string, r *Recording) *Example {
	if len(r.frames) <= 2*longestRival {
		if e := NewExample(id, r); !e.Empty() && len(e.frames) <= longestRival && e.others == 0 {
			e.rival = newCluster("", e).template
			return e
		}
	}
	return &Example{id: id, frames: slices.Clone(r.frames)}
}

// Empty reports whether the recording held only silence or steady noise.
func (e *Example) Empty() bool { return len(e.frames) == 0 }

// Utterances returns the number of spoken parts that pauses divide the example
// into, and the number of others that it leaves out. A signal is one, whatever its pauses.
func (e *Example) Utterances() (kept, left int) {
	if e.view == spectral {
		return 1, e.others
	}
	return e.parts, e.others
}

// Span returns the part of the recording that was kept.
func (e *Example) Span() hypothesis.Span {
	if e.Empty() {
		return hypothesis.Span{}
	}
	return spanOf(e.first, e.first+len(e.frames))
}

// spanOf returns the time of the frames from first up to last.
func spanOf(first, last int) hypothesis.Span {
	return hypothesis.Span{Start: encoder.Time(first), End: encoder.Time(last)}
}

// Bytes estimates the memory that the example takes, with its share of the templates.
func (e *Example) Bytes() int {
	return len(e.frames)*int(unsafe.Sizeof(frame{})) + templateBytes(min(len(e.frames), longestExample))
}
