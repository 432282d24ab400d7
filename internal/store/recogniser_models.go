package store

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser/spiking"
	"github.com/engram/engram/internal/engine/recogniser/spotting"
	"github.com/engram/engram/internal/engine/recogniser/words"
)

// Models are the engines that a recogniser's examples make.
type Models struct {
	Vocabulary *words.Vocabulary
	Spiking    *spiking.Network
	Spotting   *spotting.Model
}

// Models returns the recogniser's engines. The first call on a view decodes
// the examples that no earlier view has, so neither a restart nor a replica
// that follows the log does that work while it holds up the store.
func (r *Recogniser) Models() (*Models, error) { return r.models.get() }

// lazyModels derives a view's models from the vocabulary of an earlier view,
// and so keeps all that the engine has worked out for the examples they share.
type lazyModels struct {
	get func() (*Models, error)
	// vocabulary holds some of the view's examples and no others: all, once get has run.
	vocabulary atomic.Pointer[words.Vocabulary]
}

func newLazyModels(base *words.Vocabulary, examples []*Example) *lazyModels {
	m := &lazyModels{}
	m.vocabulary.Store(base)
	m.get = sync.OnceValues(func() (*Models, error) {
		v, err := complete(m.nearest(), examples)
		if err != nil {
			return nil, err
		}
		m.vocabulary.Store(v)
		return &Models{Vocabulary: v, Spiking: spiking.New(v), Spotting: spotting.NewModel(v)}, nil
	})
	return m
}

// nearest returns the most of the view's vocabulary that there is without waiting.
func (m *lazyModels) nearest() *words.Vocabulary { return m.vocabulary.Load() }

// complete returns base with those of the examples that it lacks.
func complete(base *words.Vocabulary, examples []*Example) (*words.Vocabulary, error) {
	if base.Len() == len(examples) {
		return base, nil
	}
	lacking := idsOf(examples)
	for e := range base.Examples() {
		delete(lacking, e.ID)
	}
	examples = slices.DeleteFunc(slices.Clone(examples), func(e *Example) bool { return !lacking[e.ID] })
	decoded, errs := make([]words.Example, len(examples)), make([]error, len(examples))
	// Every reader shares the result, so none of them may cancel it.
	err := parallel.Do(context.Background(), len(examples), func(_, i int) { decoded[i], errs[i] = examples[i].Decoded() })
	if err = errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	return base.With(decoded...), nil
}
