package coincidence

import (
	"context"
	"maps"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// unlikeMargin is how far an example must fall below its word's bar to be unlike the word's other examples.
const unlikeMargin = 0.03

// Review compares an example with the others. It makes no difference whether the model holds it yet.
func (m *Model) Review(ctx context.Context, e *Example) (hypothesis.Review, error) {
	c, err := m.compare(ctx, e.Pattern, func(other *Example) bool { return other.id != e.id })
	if err != nil {
		return hypothesis.Review{}, err
	}
	v := c.judge()
	var review hypothesis.Review
	if evidence, hasFellows := v.evidence[e.word]; hasFellows {
		review.HasFellows = true
		review.Unlike = evidence < c.bar(e.word, c.agreement(e.word, 0), 0)-unlikeMargin
	}
	if v.winner != e.word && v.winner != "" {
		review.Rival = hypothesis.Hypothesis{Word: v.winner, Score: v.score(v.winner)}
	}
	for _, other := range slices.Sorted(maps.Keys(v.evidence)) {
		// An example that all but copies one of another word is confusable, whichever word wins it.
		if other != e.word && other != "" && v.evidence[other] >= highestBar {
			review.Rival = hypothesis.Hypothesis{Word: other, Score: 1}
			break
		}
	}
	return review, nil
}
