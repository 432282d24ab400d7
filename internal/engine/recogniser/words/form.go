package words

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phones"
	"github.com/engram/engram/internal/engine/simd"
)

// form is an utterance on one layout, ready to be compared.
type form struct {
	times []float64 // of each frame
	peaks [][]features.Peak
	noise features.Frame

	// Of audio, derived when a second opinion first needs them.
	phones func() []phones.Step

	// As it is taught.
	column   simd.Mixer
	events   int
	crowding float64 // of events from other sources: see crowdingOf
	filter   filter

	// As it is heard.
	currents currents
	voices   []signal
}

// spectrogram returns the word of an audio clip, cut to the frames that are compared.
func (u *Utterance) spectrogram(layout features.Layout) *features.Spectrogram {
	word := u.word
	word.End = min(word.End, word.Start+maxFrames*features.Stride)
	return word.Spectrogram(u.frames, layout)
}

// newForm returns what both sides of a comparison need, and the word in so many voices if it is audio.
func newForm(u *Utterance, layout features.Layout, voices int) (*form, []features.Sequence) {
	if !u.audio() {
		return &form{times: u.grid.times, peaks: u.grid.peaks}, nil
	}
	s := u.spectrogram(layout)
	sequences := s.Encode(voices, &features.Frame{})
	f := &form{peaks: sequences[0].Peaks(), noise: s.Noise()}
	f.times = make([]float64, len(f.peaks))
	for t := range f.times {
		f.times[t] = sequences[0].Time(t)
	}
	f.phones = sync.OnceValue(func() []phones.Step {
		frames := u.spectrogram(layout).Frames()
		return phones.NewClip(frames, 0, len(frames), layout).Steps(make([]phones.Step, 0, len(f.times)))
	})
	return f, sequences
}

func (s Settings) channels() int { return cmp.Or(s.Channels, features.Channels) }

func taughtForm(u *Utterance, s Settings, layout features.Layout) *form {
	f, sequences := newForm(u, layout, 1)
	f.column = newColumn(f.peaks, newCurrents(f.peaks, s.channels()).scale)
	for _, frame := range f.peaks {
		f.events += len(frame)
	}
	if u.audio() {
		f.filter = newFilter(sequences[0])
	} else {
		f.crowding = crowdingOf(u.events)
	}
	return f
}

func heardForm(u *Utterance, s Settings, layout features.Layout) *form {
	f, sequences := newForm(u, layout, features.Voices)
	f.currents = newCurrents(f.peaks, s.channels())
	f.voices = signals(sequences)
	return f
}

func signals(sequences []features.Sequence) []signal {
	voices := make([]signal, len(sequences))
	for i, s := range sequences {
		voices[i] = newFilter(s).signal()
	}
	return voices
}

// forms derives an utterance's form on each layout when it is first needed.
type forms [features.Layouts]func() *form

func lazily(derive func(*Utterance, Settings, features.Layout) *form, u *Utterance, s Settings) (f forms) {
	for layout := range f {
		f[layout] = sync.OnceValue(func() *form { return derive(u, s, features.Layout(layout)) })
	}
	return f
}

// entry is an example and what is derived from it, which vocabularies share.
type entry struct {
	Example
	forms  forms
	serial uint64 // tells it from every other entry that the process has made

	mutex    sync.Mutex
	likeness map[uint64]float64 // to the entries that it has been aligned with
}

// remembered bounds the likenesses that an entry keeps, some of which are to deleted entries.
const remembered = 256

var serials atomic.Uint64

func newEntry(e Example, s Settings) *entry {
	return &entry{Example: e, forms: lazily(taughtForm, e.Utterance, s), serial: serials.Add(1)}
}

// plainly returns an example as it is heard by another: in its own voice alone.
func (e *entry) plainly(u *Utterance, s Settings, layout features.Layout) *form {
	if !u.audio() {
		return heardForm(u, s, layout)
	}
	return &form{voices: []signal{e.forms[layout]().filter.signal()}}
}

// remember notes a likeness. The caller holds the mutex.
func (e *entry) remember(other uint64, likeness float64) {
	if e.likeness == nil || len(e.likeness) >= remembered {
		e.likeness = map[uint64]float64{}
	}
	e.likeness[other] = likeness
}
