package words

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// Warning points out a flaw in an example that was taught all the same.
type Warning struct {
	Code    string // one of the constants below
	Message string
}

// The codes of warnings.
const (
	Clipped           = "clipped"
	SeveralUtterances = "several_utterances"
	UnlikeFellows     = "unlike_fellows"
	Confusable        = "confusable"
)

const (
	fellowSlack    = 0.03 // below the bar, before an example is called unlike its fellows
	confusingScore = 0.9  // as another word, for an example that has no fellows to compete for it
)

// Review aligns an example once with the others, and returns its flaws. It
// makes no difference whether the vocabulary holds the example yet.
func (v *Vocabulary) Review(ctx context.Context, e Example) ([]Warning, error) {
	if e.Word == "" {
		return nil, nil
	}
	h, err := v.hear(ctx, e.Utterance, func(other *entry) bool { return other.ID != e.ID })
	if err != nil {
		return nil, err
	}
	verdict := h.judge()
	hasFellows := slices.ContainsFunc(v.entries, func(other *entry) bool { return other.Word == e.Word && other.ID != e.ID })

	var warnings []Warning
	if e.Utterance.clipped {
		warnings = append(warnings, Warning{Clipped, "the recording is clipped: lower the gain or move away from the microphone"})
	}
	if word := e.Utterance.word; word.Rivals > 0 {
		warnings = append(warnings, Warning{SeveralUtterances, fmt.Sprintf("the recording holds %d utterances, and only the strongest was kept", word.Rivals+1)})
	} else if len(word.Parts) > 1 {
		warnings = append(warnings, Warning{SeveralUtterances, fmt.Sprintf("the recording holds %d sounds with pauses between, which were kept as one phrase", len(word.Parts))})
	}
	if hasFellows && h.unlike(e.Word, verdict) {
		warnings = append(warnings, Warning{UnlikeFellows, fmt.Sprintf("it is unlike the other examples of %q: check that it is the right one", e.Word)})
	}
	if rival, found := verdict.confusion(e.Word, hasFellows); found {
		warnings = append(warnings, Warning{Confusable, fmt.Sprintf("it could be taken for %q", rival)})
	}
	return warnings, nil
}

// unlike reports whether the utterance would fail to match a word that had no rivals.
func (h *hearing) unlike(word string, v verdict) bool {
	evidence, compared := v.evidence[word]
	return !compared || evidence < h.bar(word, h.agreement(word, 0), 0)-fellowSlack
}

// confusion returns another word for which an example of this one could be
// taken: one that wins it, or one whose examples it all but copies.
func (v verdict) confusion(word string, hasFellows bool) (rival string, found bool) {
	needed := confusingScore
	if hasFellows {
		needed = DefaultThreshold
	}
	if v.winner != word && v.winner != "" && v.score(v.winner) >= needed {
		return v.winner, true
	}
	for _, other := range slices.Sorted(maps.Keys(v.evidence)) {
		if other != word && other != "" && v.evidence[other] >= highestBar {
			return other, true
		}
	}
	return "", false
}
