package recogniser

import (
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/sensor"
	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Example is what the models keep of an utterance that teaches a word. It never changes.
type Example struct {
	ID   string
	Word string          // empty for a counter-example, which teaches what is not a word
	Span hypothesis.Span // of the part that was kept

	// One of these two is nil.
	sound *speech.Example
	clip  sensor.Clip

	traced  []features.Event // the strongest events, whose currents a trace shows
	spikes  []features.Event // those that the spiking model learns
	clipped bool
	faint   bool // whether the sound barely stands out, as a swell or a click in the background would
	bytes   int
}

// exampleOverhead is about the memory of an example's fixed parts: its traced events and its spiking column.
const exampleOverhead = 6 << 10

// NewExample derives an example from an utterance, of which it keeps no audio.
func NewExample(id, word string, u *Utterance) *Example {
	e := &Example{ID: id, Word: word, traced: strongest(u.Events(Peaks)), spikes: u.Events(Bands)}
	if u.clip != nil {
		e.clip = u.clip
		e.Span = u.clip.Word()
		e.bytes = u.clip.Bytes(word == "")
		return e
	}
	if word == "" {
		e.sound = speech.NewCounterExample(id, u.spoken())
	} else {
		e.sound = speech.NewExample(id, u.spoken())
	}
	e.Span = e.sound.Span()
	e.bytes = e.sound.Bytes()
	_, burst := u.trimmed()
	e.faint = burst.Faint || burst.Start == burst.End
	e.clipped = features.Clipped(u.samples)
	return e
}

// Check refuses an example from which nothing can be learnt.
func (e *Example) Check() error {
	_, samples := e.clip.(*sensor.Samples)
	switch {
	case e.clip != nil && !e.clip.Empty():
		return nil
	case samples:
		return fault.Invalidf("the example holds no movement: it needs at least two rows that differ")
	case e.clip != nil:
		return fault.Invalidf("the example holds no events")
	case e.Word == "" && e.sound.Empty():
		return fault.Invalidf("the recording is too short to hold any sound")
	case e.Word == "":
		return nil
	case e.sound.Empty() || e.faint:
		return fault.Invalidf("the recording holds no word, only silence or steady noise")
	case e.Span.Length() > limits.WordSeconds:
		return fault.Invalidf("the sound runs for %.1f s without a pause, and a word may last %d s",
			e.Span.Length(), limits.WordSeconds)
	}
	return nil
}

// Bytes estimates the memory that the example takes once it is in use.
func (e *Example) Bytes() int { return exampleOverhead + e.bytes }
