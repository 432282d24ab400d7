package store

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser"
)

// Vocabulary returns the recogniser's examples as the engine holds them. The first call
// on a view decodes the examples that no earlier view has, so neither a restart
// nor a replica that follows the log does that work while it holds up the store.
func (r *Recogniser) Vocabulary() (*recogniser.Vocabulary, error) { return r.vocabulary.get() }

// Prepared starts on the vocabulary, and returns a channel that is closed once Vocabulary will not wait.
func (r *Recogniser) Prepared() <-chan struct{} { return r.vocabulary.prepared() }

// lazyVocabulary derives a view's vocabulary from that of an earlier view,
// and so keeps all that the engine has worked out for the examples they share.
type lazyVocabulary struct {
	get      func() (*recogniser.Vocabulary, error)
	prepared func() <-chan struct{}
	// partial holds some of the view's examples and no others: all, once get has run.
	partial atomic.Pointer[recogniser.Vocabulary]
}

func newLazyVocabulary(base *recogniser.Vocabulary, examples []*Example) *lazyVocabulary {
	l := &lazyVocabulary{}
	l.partial.Store(base)
	l.get = sync.OnceValues(func() (*recogniser.Vocabulary, error) {
		v, err := complete(l.nearest(), examples)
		if err != nil {
			return nil, err
		}
		l.partial.Store(v)
		v.Prepare()
		return v, nil
	})
	l.prepared = sync.OnceValue(func() <-chan struct{} {
		done := make(chan struct{})
		go func() {
			defer close(done)
			_, _ = l.get() // Whoever wants the vocabulary gets the error.
		}()
		return done
	})
	return l
}

// nearest returns the most of the view's vocabulary that there is without waiting.
func (l *lazyVocabulary) nearest() *recogniser.Vocabulary { return l.partial.Load() }

// complete returns base with those of the examples that it lacks.
func complete(base *recogniser.Vocabulary, examples []*Example) (*recogniser.Vocabulary, error) {
	if base.Len() == len(examples) {
		return base, nil
	}
	lacking := slices.DeleteFunc(slices.Clone(examples), func(e *Example) bool { return base.Example(e.ID) != nil })
	derived := make([]*recogniser.Example, len(lacking))
	errs := make([]error, len(lacking))
	// Every reader shares the result, so none of them may cancel it.
	err := parallel.Do(context.Background(), len(lacking), func(_, i int) {
		derived[i], errs[i] = lacking[i].derived()
	})
	err = errors.Join(append(errs, err)...)
	if err != nil {
		return nil, err
	}
	return base.With(derived...), nil
}
