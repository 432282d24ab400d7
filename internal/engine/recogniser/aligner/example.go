package aligner

import "sync"

const (
	// ShortestExample is the fewest frames that a front end should keep of an example.
	ShortestExample = 4
	// LongestExample is the most frames of an example that a template is made from.
	LongestExample = 1_000
)

// Example is the frames that teach a word, or what is not one. It must not change once a model has it.
type Example struct {
	ID     string
	Frames []Frame // none if the clip held nothing
	// A counter-example is one of these, or both. A Rival is one utterance, which
	// competes as a word does. A Background is searched for stretches that are like a word.
	Rival, Background bool

	tuning *Tuning
	view   View
	alone  func() *template // the example as a template of its own
}

// NewExample takes frames, which it keeps, that are to be compared in a view.
func (t *Tuning) NewExample(id string, v View, frames []Frame) *Example {
	e := &Example{ID: id, Frames: frames, tuning: t, view: v}
	e.alone = sync.OnceValue(func() *template { return newCluster("", e).template })
	return e
}

// Empty reports whether the example has no frames.
func (e *Example) Empty() bool { return len(e.Frames) == 0 }
