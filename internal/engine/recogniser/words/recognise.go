package words

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/fault"
)

// DefaultThreshold is the score, on a scale from 0 to 1, at which a word is matched.
const DefaultThreshold = 0.5

// Options adjust one recognition.
type Options struct {
	Threshold *float64 // nil means DefaultThreshold
	Words     []string // listen as if only these had been taught; none means all
}

// Candidate is a word and how well an utterance fits it, from 0 to 1.
type Candidate struct {
	Word  string
	Score float64
}

// Match is a word that was heard, and when.
type Match struct {
	Word       string
	Score      float64
	Start, End float64 // in seconds, on the utterance's clock
	Tempo      float64 // above 1 is faster than taught
}

// Result is the answer for one utterance.
type Result struct {
	Match      *Match      // nil if no word reaches the threshold
	Candidates []Candidate // every word listened for, best first
}

// Listening returns the words that options listen for, in order, and refuses
// one that has not been taught.
func (v *Vocabulary) Listening(o Options) ([]string, error) {
	taught := v.Words()
	if len(o.Words) == 0 {
		return taught, nil
	}
	for _, word := range o.Words {
		if _, found := slices.BinarySearch(taught, word); !found {
			return nil, fault.Invalidf("words: %q has not been taught", word)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(o.Words))), nil
}

// Recognise says which word an utterance is, if any.
func (v *Vocabulary) Recognise(ctx context.Context, u *Utterance, o Options) (Result, error) {
	_, result, err := v.recognise(ctx, u, o)
	return result, err
}

func (v *Vocabulary) recognise(ctx context.Context, u *Utterance, o Options) (*hearing, Result, error) {
	listening, err := v.Listening(o)
	if err != nil {
		return nil, Result{}, err
	}
	h, err := v.hear(ctx, u, func(e *entry) bool {
		if len(o.Words) == 0 || e.Word == "" {
			return true
		}
		_, listened := slices.BinarySearch(listening, e.Word)
		return listened
	})
	if err != nil {
		return nil, Result{}, err
	}
	result := Result{Candidates: h.judge().candidates(listening)}
	if len(listening) > 0 {
		best := result.Candidates[0]
		if best.Score > 0 && best.Score >= *cmp.Or(o.Threshold, new(DefaultThreshold)) {
			result.Match = h.locate(best)
		}
	}
	return h, result, nil
}
