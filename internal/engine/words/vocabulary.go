package words

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/engram/engram/internal/engine/features"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Example is an utterance with the word that it teaches.
type Example struct {
	ID        string
	Word      string // empty for a counter-example, which teaches what is not a word
	Utterance *Utterance
}

// Check refuses an example from which nothing can be learnt.
func (e Example) Check() error {
	u := e.Utterance
	start, end := u.Span()
	switch {
	case !u.audio() && u.Empty():
		return fault.Invalidf("the example holds no events")
	case e.Word == "" && u.audio() && len(u.frames) == 0:
		return fault.Invalidf("the recording is too short to hold any sound")
	case e.Word == "" || !u.audio():
		return nil
	case u.Empty():
		return fault.Invalidf("the recording holds no word, only silence or steady noise")
	case end-start > limits.WordSeconds:
		return fault.Invalidf("the sound runs for %.1f s without a pause, and a word may last %d s", end-start, limits.WordSeconds)
	}
	return nil
}

// entry is an example and what is derived from it, which vocabularies share.
type entry struct {
	Example
	columns [features.Layouts]func() *column
}

func newEntry(e Example) *entry {
	n := &entry{Example: e}
	for layout := range n.columns {
		n.columns[layout] = sync.OnceValue(func() *column { return newColumn(e.Utterance.peaks(features.Layout(layout))) })
	}
	return n
}

// Vocabulary is a set of examples. It never changes, so any number of
// goroutines may use it, and its results depend only on what it holds.
type Vocabulary struct {
	settings Settings
	entries  []*entry // in order of id
}

// New returns an empty vocabulary.
func New(s Settings) *Vocabulary { return &Vocabulary{settings: s} }

// Settings returns what the vocabulary was made with.
func (v *Vocabulary) Settings() Settings { return v.settings }

// Len returns the number of examples, counter-examples included.
func (v *Vocabulary) Len() int { return len(v.entries) }

// Examples yields the examples and counter-examples in order of id.
func (v *Vocabulary) Examples() iter.Seq[Example] {
	return func(yield func(Example) bool) {
		for _, e := range v.entries {
			if !yield(e.Example) {
				return
			}
		}
	}
}

// Words returns the taught words in order.
func (v *Vocabulary) Words() []string {
	var words []string
	for _, e := range v.entries {
		if e.Word != "" {
			words = append(words, e.Word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// With returns the vocabulary with more examples, which replace any that have
// their ids. It aligns nothing, so it is quick and cannot fail.
func (v *Vocabulary) With(examples ...Example) *Vocabulary {
	entries := slices.Clone(v.entries)
	for _, e := range examples {
		i, found := slices.BinarySearchFunc(entries, e.ID, func(e *entry, id string) int { return strings.Compare(e.ID, id) })
		if found {
			entries[i] = newEntry(e)
		} else {
			entries = slices.Insert(entries, i, newEntry(e))
		}
	}
	return &Vocabulary{v.settings, entries}
}

// Without returns the vocabulary without the examples that have these ids.
func (v *Vocabulary) Without(ids ...string) *Vocabulary {
	ids = slices.Sorted(slices.Values(ids))
	return &Vocabulary{v.settings, slices.DeleteFunc(slices.Clone(v.entries), func(e *entry) bool {
		_, found := slices.BinarySearch(ids, e.ID)
		return found
	})}
}
