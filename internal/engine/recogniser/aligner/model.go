package aligner

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/parallel"
)

// Model is a vocabulary made ready to be heard. It never changes, so any number
// of goroutines may use it, and its results depend only on the words given.
type Model struct {
	tuning      *Tuning
	entries     map[string]*entry
	rivals      []*template // the counter-examples that are one utterance each
	backgrounds []*Example  // the others
	decoys      map[*entry]func() []*template
	templates   func() []*template
}

// entry is what is derived from the examples of one word. Models share it for as long as those stay the same.
type entry struct {
	examples  []*Example
	templates func() []*template
}

func newEntry(word string, examples []*Example) *entry {
	return &entry{examples, sync.OnceValue(func() []*template { return learn(word, examples) })}
}

// NewModel takes the examples of each word, and the counter-examples under the empty word.
// It returns at once, and derives its templates on first use. It takes
// over whatever an earlier model, which may be nil, has for the words that have not changed.
func NewModel(t *Tuning, examples map[string][]*Example, earlier *Model) *Model {
	if earlier == nil {
		earlier = &Model{}
	}
	m := &Model{tuning: t, entries: map[string]*entry{}, decoys: map[*entry]func() []*template{}}
	m.rivals, m.backgrounds = splitCounterExamples(examples[""])
	sameBackgrounds := slices.Equal(m.backgrounds, earlier.backgrounds)

	var parts []func() []*template
	for _, word := range slices.Sorted(maps.Keys(examples)) {
		if word == "" {
			continue
		}
		e := earlier.entries[word]
		if e == nil || !slices.Equal(e.examples, examples[word]) {
			e = newEntry(word, examples[word])
		}
		decoys := earlier.decoys[e]
		if decoys == nil || !sameBackgrounds {
			backgrounds := m.backgrounds // so that a later model which shares the closure does not keep m alive
			decoys = sync.OnceValue(func() []*template { return findDecoys(e.templates(), backgrounds) })
		}
		m.entries[word] = e
		m.decoys[e] = decoys
		parts = append(parts, e.templates, decoys)
	}
	m.templates = sync.OnceValue(func() []*template {
		derived := make([][]*template, len(parts))
		// Every user of the model shares the result, so none of them may cancel it.
		_ = parallel.Do(context.Background(), len(parts), func(_, i int) { derived[i] = parts[i]() })
		return append(slices.Concat(derived...), m.rivals...)
	})
	return m
}

// Tuning returns that of the front end whose frames the model hears.
func (m *Model) Tuning() *Tuning { return m.tuning }

// Prepare derives the templates, if that has not been done.
func (m *Model) Prepare() { m.templates() }

// templatesOf returns the templates that there would be if only some words, and the counter-examples, had been taught.
func (m *Model) templatesOf(words []string) []*template {
	if len(words) == len(m.entries) {
		return m.templates()
	}
	var templates []*template
	for _, word := range words {
		e := m.entries[word]
		templates = append(templates, slices.Concat(e.templates(), m.decoys[e]())...)
	}
	return append(templates, m.rivals...)
}
