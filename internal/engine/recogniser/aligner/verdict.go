package aligner

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// Impostor is a kind of utterance that may be taken for a taught word.
type Impostor int

// The impostors.
const (
	Background Impostor = iota // a chance stretch of talk, or of other movement
	OtherWord                  // a word that was not taught
	NearPhrase                 // the word with a part changed or left out

	// ImpostorCount is the number of kinds.
	ImpostorCount
)

// Verdict has, for each of the first few kinds of impostor, the weights of a logistic regression against it.
type Verdict []Measures

// LogOdds returns the log odds that an utterance is its word, against the impostor
// that it is most like.
func (v Verdict) LogOdds(m *Measures) float64 {
	least := math.Inf(1)
	for i := range v {
		least = min(least, v[i].Dot(m))
	}
	return least
}

// Dot returns the sum of the products of two sets of measures.
func (m *Measures) Dot(other *Measures) (sum float64) {
	for i, x := range m {
		sum += x * other[i]
	}
	return sum
}

// Utterance is a stretch of a clip that a word has won.
type Utterance struct {
	Word string
	hypothesis.Span
	Evidence float64
	Measures Measures
}

// Measure returns every utterance in a clip or a stream, for the programs that fit the verdicts.
func (m *Model) Measure(frames []Frame, stream bool) []Utterance {
	s := newClipSearch(m.templates(), frames)
	if stream {
		s = newSearch(m.templates(), frames)
	}
	s.finish()
	utterances := make([]Utterance, len(s.winners))
	for i, w := range s.winners {
		utterances[i] = Utterance{w.word, w.heard.Span, float64(w.evidence), w.measures}
	}
	return utterances
}
