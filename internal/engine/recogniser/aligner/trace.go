package aligner

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// These bound the examples that Align follows.
const (
	alignedInAll  = 30
	alignedOfWord = 12
)

// Align returns how the examples of the first few words that Recognise ranked
// lie in a clip: word by word, and the closest example of each first.
func (m *Model) Align(
	ctx context.Context, frames []Frame, ranked []hypothesis.Hypothesis,
) ([]hypothesis.Alignment, error) {
	var all []hypothesis.Alignment
	for _, h := range ranked {
		if h.Score == 0 || len(all) == alignedInAll {
			break
		}
		examples := m.entries[h.Word].examples
		first, last := placeAt(frames, h.Start), placeAt(frames, h.End-m.tuning.Step/2)
		var aligned []hypothesis.Alignment
		for _, e := range examples[:min(len(examples), alignedOfWord, alignedInAll-len(all))] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if !e.Empty() {
				aligned = append(aligned, e.alignment(frames[first:min(max(last, first+1), len(frames))]))
			}
		}
		slices.SortStableFunc(aligned, func(a, b hypothesis.Alignment) int {
			return cmp.Compare(b.Similarity, a.Similarity)
		})
		all = append(all, aligned...)
	}
	return all, nil
}

// placeAt returns the place of the first frame that does not start before a time.
func placeAt(frames []Frame, time float64) int {
	return sort.Search(len(frames), func(i int) bool { return frames[i].Start >= time })
}

// alignment lays the example, unaveraged, over some frames.
func (e *Example) alignment(frames []Frame) hypothesis.Alignment {
	t := newCluster("", e).template
	path := align(t, frames)
	comparisons := compare(t, frames, path)
	a := hypothesis.Alignment{
		Example:    e.ID,
		Similarity: min(max(float64(meanSimilarity(comparisons, anySimilarity)), 0), 1),
	}
	for i, p := range path {
		a.Pairs = append(a.Pairs, hypothesis.Pair{
			Taught: e.Frames[p.state].Start,
			Heard:  frames[p.frame].Start,
			Weight: max(0, float64(comparisons[i].similarity)),
		})
	}
	return a
}
