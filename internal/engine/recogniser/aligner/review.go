package aligner

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

const (
	// reviewedFellows bounds the other examples of its word that an example is compared with.
	reviewedFellows = 8
	// copySimilarity is that of an example that all but copies another word, whichever word wins it.
	copySimilarity = 0.9
)

// Review compares an example of a word with the others. It makes no difference whether the model holds it yet.
func (m *Model) Review(ctx context.Context, word string, e *Example) (hypothesis.Review, error) {
	var fellows []*Example
	if taught := m.entries[word]; taught != nil {
		isItself := func(other *Example) bool { return other.ID == e.ID }
		fellows = slices.DeleteFunc(slices.Clone(taught.examples), isItself)
	}
	own := newClipSearch(learn(word, fellows[:min(len(fellows), reviewedFellows)]), e.Frames)
	isNoRival := func(t *template) bool { return t.word == word || t.word == "" }
	others := newClipSearch(slices.DeleteFunc(slices.Clone(m.templates()), isNoRival), e.Frames)
	for _, s := range []*search{own, others} {
		if err := s.complete(ctx); err != nil {
			return hypothesis.Review{}, err
		}
	}

	review := hypothesis.Review{HasFellows: len(fellows) > 0}
	fellow := own.topWinner()
	rival := others.topWinner()
	review.Unlike = review.HasFellows && (fellow == nil || fellow.measures[Similarity] < m.tuning.UnlikeFellows)
	if rival == nil {
		return review, nil
	}
	if fellow == nil || rival.evidence > fellow.evidence || rival.measures[Similarity] >= copySimilarity {
		review.Rival = rival.heard
	}
	return review, nil
}

// Held returns the taught word that a counter-example most surely holds, or a score of 0.
func (m *Model) Held(ctx context.Context, e *Example) (held hypothesis.Hypothesis, _ error) {
	isCounter := func(t *template) bool { return t.word == "" }
	words := slices.DeleteFunc(slices.Clone(m.templates()), isCounter)
	s := newSearch(words, e.Frames[:min(len(e.Frames), searchedFrames)])
	err := s.complete(ctx)
	for _, w := range s.winners {
		if w.heard.Score > held.Score {
			held = w.heard
		}
	}
	return held, err
}
