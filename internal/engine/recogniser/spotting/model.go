package spotting

import (
	"sync"

	"github.com/engram/engram/internal/engine/recogniser/words"
)

// Model is a vocabulary made ready for streams, any number of which may share it.
type Model struct {
	vocabulary *words.Vocabulary
	templates  func() []*template // for audio
	columns    func() []*column   // for events
}

// NewModel returns at once. The first stream to use the model does the work.
func NewModel(v *words.Vocabulary) *Model {
	return &Model{
		vocabulary: v,
		templates:  sync.OnceValue(func() []*template { return learnTemplates(v) }),
		columns:    sync.OnceValue(func() []*column { return learnColumns(v) }),
	}
}
