package aligner

import (
	"cmp"
	"context"
	"math"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	// shortfallCost is the log odds that a word loses for each unit of evidence that it lacks beside the winner.
	shortfallCost = 1
	// leastShortfall keeps every other word behind the winner.
	leastShortfall = 0.01
)

// Recognise returns a hypothesis for each of some words that have been taught,
// best first. A clip is heard as a stream is, and its best utterance is the answer.
func (m *Model) Recognise(ctx context.Context, frames []Frame, words []string) (hypothesis.Ranking, error) {
	s := newClipSearch(m.templatesOf(words), frames)
	if err := s.complete(ctx); err != nil {
		return hypothesis.Ranking{}, err
	}
	heard := s.bestOfEachWord()
	hypotheses := make([]hypothesis.Hypothesis, len(words))
	for i, word := range words {
		hypotheses[i] = heard[word]
		hypotheses[i].Word = word
	}
	hypothesis.Rank(hypotheses)
	top := s.topWinner()
	return hypothesis.Ranking{Words: hypotheses, Countered: top != nil && top.word == ""}, nil
}

// complete searches all the frames of a clip, unless it is cancelled.
func (s *search) complete(ctx context.Context) error {
	for s.now < len(s.frames) {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.run(min(s.now+8*simd.TileInputs, len(s.frames)))
	}
	s.finish()
	return nil
}

// topWinner returns the winner with the best verdict or, if none is likely, with the
// most evidence. It is nil if there is none.
func (s *search) topWinner() (top *winner) {
	for i := range s.winners {
		w := &s.winners[i]
		if top == nil || w.outranks(top) {
			top = w
		}
	}
	return top
}

func (w *winner) outranks(other *winner) bool {
	byVerdict := cmp.Compare(max(w.logOdds, 0), max(other.logOdds, 0))
	return cmp.Or(byVerdict, cmp.Compare(w.evidence, other.evidence)) > 0
}

// bestOfEachWord scores each word by the best utterance that it won, or else by how far
// it fell short of the clip's winner.
func (s *search) bestOfEachWord() map[string]hypothesis.Hypothesis {
	heard := make(map[string]hypothesis.Hypothesis, len(s.scans))
	keep := func(h hypothesis.Hypothesis) {
		if h.Score > heard[h.Word].Score {
			heard[h.Word] = h
		}
	}
	if len(s.winners) == 0 {
		s.judgeClosest()
	}
	top := s.topWinner()
	if top == nil {
		return heard
	}
	for _, w := range s.winners {
		keep(w.hypothesis(min(w.logOdds, top.logOdds-leastShortfall), s.frames, 0))
	}
	heard[top.word] = top.heard
	logOdds := top.othersBelow
	if top.word == "" {
		logOdds = min(logOdds, 0)
	}
	for _, sc := range s.scans {
		if sc.best.evidence > unreached/2 {
			shortfall := math.Abs(float64(top.evidence - sc.best.evidence))
			keep(sc.best.hypothesis(logOdds-shortfallCost*max(shortfall, leastShortfall), s.frames, 0))
		}
	}
	return heard
}

// judgeClosest finds a winner in a clip where nothing beat the filler, unless the clip is silent.
func (s *search) judgeClosest() {
	best := ending{evidence: unreached / 2}
	for _, sc := range s.scans {
		if sc.best.evidence > best.evidence {
			best = sc.best
		}
	}
	if best.template != nil && !Silent(s.frames) {
		s.winners = append(s.winners, s.judge([]ending{best}))
	}
}
