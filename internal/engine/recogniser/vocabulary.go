package recogniser

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/recogniser/spiking"
)

// Vocabulary is a set of examples. It never changes, so any number of
// goroutines may use it, and its results depend only on what it holds.
type Vocabulary struct {
	settings Settings
	examples []*Example // in order of id
	words    []string   // in order
	model    func() *model
	spiking  func() *spiking.Network
	// latest is the vocabulary's model once that has been derived, and until then that of an earlier vocabulary.
	latest atomic.Pointer[model]
}

// New returns an empty vocabulary.
func New(s Settings) *Vocabulary { return (&Vocabulary{settings: s}).withExamples(nil) }

// withExamples returns a vocabulary of other examples, which keeps what was derived
// from those that the two share.
func (v *Vocabulary) withExamples(examples []*Example) *Vocabulary {
	next := &Vocabulary{settings: v.settings, examples: examples}
	next.latest.Store(v.latest.Load())
	next.model = sync.OnceValue(func() *model {
		m := newModel(examples, next.latest.Load())
		next.latest.Store(m)
		return m
	})
	for _, e := range examples {
		if e.Word != "" {
			next.words = append(next.words, e.Word)
		}
	}
	slices.Sort(next.words)
	next.words = slices.Clone(slices.Compact(next.words))
	next.spiking = sync.OnceValue(func() *spiking.Network { return wireSpiking(examples) })
	return next
}

// With returns the vocabulary with more examples, which replace any that have their
// ids. It derives nothing, so it is quick.
func (v *Vocabulary) With(examples ...*Example) *Vocabulary {
	all := slices.Concat(examples, v.examples)
	slices.SortStableFunc(all, func(a, b *Example) int { return strings.Compare(a.ID, b.ID) })
	return v.withExamples(slices.CompactFunc(all, func(a, b *Example) bool { return a.ID == b.ID }))
}

// Without returns the vocabulary without the examples that have these ids.
func (v *Vocabulary) Without(ids ...string) *Vocabulary {
	ids = slices.Sorted(slices.Values(ids))
	return v.withExamples(slices.DeleteFunc(slices.Clone(v.examples), func(e *Example) bool {
		_, found := slices.BinarySearch(ids, e.ID)
		return found
	}))
}

// Prepare does the deriving that the vocabulary's first use would otherwise wait for.
func (v *Vocabulary) Prepare() { v.model().Prepare() }

// Len returns the number of examples, counter-examples included.
func (v *Vocabulary) Len() int { return len(v.examples) }

// Words returns the taught words in order. The caller must not change them.
func (v *Vocabulary) Words() []string { return v.words }

// Example returns the example that has an id, or nil.
func (v *Vocabulary) Example(id string) *Example {
	i, found := slices.BinarySearchFunc(v.examples, id, func(e *Example, id string) int {
		return strings.Compare(e.ID, id)
	})
	if !found {
		return nil
	}
	return v.examples[i]
}
