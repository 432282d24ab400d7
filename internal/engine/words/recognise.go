package words

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/features"
	"github.com/engram/engram/internal/fault"
)

// DefaultThreshold is the score, on a scale from 0 to 1, at which a word is matched.
const DefaultThreshold = 0.5

// Options adjust one recognition.
type Options struct {
	Threshold *float64 // nil means DefaultThreshold
	Words     []string // the only words to listen for; none means all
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
	listening, err := v.Listening(o)
	if err != nil {
		return Result{}, err
	}
	var a aligner
	var heard [features.Layouts]*currents
	best := map[string]Match{}
	for _, e := range v.entries {
		if u.Empty() || e.Utterance.Empty() || e.Word == "" || u.length() > maxFrames {
			continue
		}
		layout := max(u.layout, e.Utterance.layout)
		if heard[layout] == nil {
			heard[layout] = newCurrents(u.peaks(layout), cmp.Or(v.settings.Channels, features.Channels))
		}
		if score := min(1, 1.2*float64(a.coincide(e.columns[layout](), heard[layout]))); score > best[e.Word].Score {
			start, end := u.Span()
			best[e.Word] = Match{e.Word, score, start, end, float64(e.Utterance.length()) / float64(u.length())}
		}
	}
	var r Result
	for _, word := range listening {
		r.Candidates = append(r.Candidates, Candidate{word, best[word].Score})
	}
	slices.SortStableFunc(r.Candidates, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	if len(r.Candidates) > 0 && r.Candidates[0].Score > 0 && r.Candidates[0].Score >= *cmp.Or(o.Threshold, new(DefaultThreshold)) {
		r.Match = new(best[r.Candidates[0].Word])
	}
	return r, ctx.Err()
}
