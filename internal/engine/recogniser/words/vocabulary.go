package words

import (
	"iter"
	"slices"
	"strings"
	"sync"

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
	case u.Empty() || u.word.Faint:
		return fault.Invalidf("the recording holds no word, only silence or steady noise")
	case end-start > limits.WordSeconds:
		return fault.Invalidf("the sound runs for %.1f s without a pause, and a word may last %d s", end-start, limits.WordSeconds)
	}
	return nil
}

// Vocabulary is a set of examples. It never changes, so any number of
// goroutines may use it, and its results depend only on what it holds.
type Vocabulary struct {
	settings Settings
	entries  []*entry // in order of id
	words    func() []string
}

// New returns an empty vocabulary.
func New(s Settings) *Vocabulary { return newVocabulary(s, nil) }

func newVocabulary(s Settings, entries []*entry) *Vocabulary {
	return &Vocabulary{s, entries, sync.OnceValue(func() (words []string) {
		for _, e := range entries {
			if e.Word != "" {
				words = append(words, e.Word)
			}
		}
		slices.Sort(words)
		return slices.Compact(words)
	})}
}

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
func (v *Vocabulary) Words() []string { return slices.Clone(v.words()) }

// With returns the vocabulary with more examples, which replace any that have
// their ids. It aligns nothing, so it is quick and cannot fail.
func (v *Vocabulary) With(examples ...Example) *Vocabulary {
	entries := slices.Clone(v.entries)
	for _, e := range examples {
		i, found := slices.BinarySearchFunc(entries, e.ID, func(e *entry, id string) int { return strings.Compare(e.ID, id) })
		if found {
			entries[i] = newEntry(e, v.settings)
		} else {
			entries = slices.Insert(entries, i, newEntry(e, v.settings))
		}
	}
	return newVocabulary(v.settings, entries)
}

// Without returns the vocabulary without the examples that have these ids.
func (v *Vocabulary) Without(ids ...string) *Vocabulary {
	ids = slices.Sorted(slices.Values(ids))
	return newVocabulary(v.settings, slices.DeleteFunc(slices.Clone(v.entries), func(e *entry) bool {
		_, found := slices.BinarySearch(ids, e.ID)
		return found
	}))
}
