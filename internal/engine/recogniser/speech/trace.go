package speech

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// These bound the examples that Align follows.
const (
	alignedInAll  = 30
	alignedOfWord = 12
)

// Align returns how the examples of the first few words that Recognise ranked
// lie in the recording: word by word, and the closest example of each first.
func (m *Model) Align(
	ctx context.Context, r *Recording, ranked []hypothesis.Hypothesis,
) ([]hypothesis.Alignment, error) {
	var all []hypothesis.Alignment
	for _, h := range ranked {
		if h.Score == 0 || len(all) == alignedInAll {
			break
		}
		examples := m.entries[h.Word].examples
		first, last := stepAt(h.Start), stepAt(h.End)
		var aligned []hypothesis.Alignment
		for _, e := range examples[:min(len(examples), alignedOfWord, alignedInAll-len(all))] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if !e.Empty() {
				aligned = append(aligned, e.alignment(r.frames[first:last], first))
			}
		}
		slices.SortStableFunc(aligned, func(a, b hypothesis.Alignment) int {
			return cmp.Compare(b.Similarity, a.Similarity)
		})
		all = append(all, aligned...)
	}
	return all, nil
}

// stepAt undoes encoder.Time.
func stepAt(time float64) int { return int((time-encoder.Time(0))*stepsPerSecond + 0.5) }

// alignment lays the example, unaveraged, over some frames that have a place in their recording.
func (e *Example) alignment(frames []frame, place int) hypothesis.Alignment {
	t := newCluster("", e).template
	path := align(t, frames)
	comparisons := compare(t, frames, path)
	a := hypothesis.Alignment{
		Example:    e.id,
		Similarity: min(max(float64(meanSimilarity(comparisons, anySimilarity)), 0), 1),
	}
	for i, p := range path {
		a.Pairs = append(a.Pairs, hypothesis.Pair{
			Taught: encoder.Time(e.first + p.state),
			Heard:  encoder.Time(place + p.frame),
			Weight: max(0, float64(comparisons[i].similarity)),
		})
	}
	return a
}
