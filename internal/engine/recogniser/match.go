package recogniser

import (
	"strings"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
)

// Match is a word or a phrase that was heard, and when. A phrase has no Word and no Tempo of its own.
type Match struct {
	hypothesis.Hypothesis
	Metadata []byte // the word's

	Phrase string
	Words  []Match // the phrase's
}

// Text returns what was said: the word, or the phrase's words with spaces between.
func (m Match) Text() string {
	if m.Phrase == "" {
		return m.Word
	}
	words := make([]string, len(m.Words))
	for i, w := range m.Words {
		words[i] = w.Word
	}
	return strings.Join(words, " ")
}

func (r *Rules) wordMatch(h hypothesis.Hypothesis) Match {
	return Match{Hypothesis: h, Metadata: r.Words[h.Word].Metadata}
}

func (r *Rules) phraseMatch(reading phrase.Reading) Match {
	m := Match{Hypothesis: hypothesis.Hypothesis{Score: reading.Score, Span: reading.Span()}, Phrase: reading.Phrase}
	for _, h := range reading.Words {
		m.Words = append(m.Words, r.wordMatch(h))
	}
	return m
}
