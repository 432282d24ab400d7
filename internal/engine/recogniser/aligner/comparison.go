package aligner

import "slices"

// comparison is how alike a state and a frame on a path are.
type comparison struct {
	weight     float32 // It is 0 where both are a pause, and where the path waits through one.
	similarity float32 // times the weight
	confidence float32
	agreement  float32 // of the state's examples, or 0 if it has only one
}

// compare returns a comparison for each pair of a path.
func compare(t *template, frames []Frame, path []pair) []comparison {
	comparisons := make([]comparison, len(path))
	for i, p := range path {
		taught := &t.states[p.state]
		heard := &frames[p.frame].Views[t.view]
		louder := max(taught.activity, heard.Activity)
		// Sound where a pause was taught counts by half, as noise and echoes fill pauses.
		weight := taught.weight * louder * max(taught.activity, heard.Activity/2)
		if i > 0 && path[i-1].state == p.state {
			weight = taught.weight * louder * heard.Activity
		}
		// A fit holds the cosine times both lengths. Only if one is under half of
		// the other do they count against it.
		longer := max(taught.length, heard.length)
		pauses := t.tuning.Filler * (1 - taught.length) * (1 - heard.length)
		product := p.fit/taught.weight + t.tuning.Filler - pauses
		cosine := product / (longer*max(min(taught.length, heard.length), longer/2) + 1e-3)
		comparisons[i] = comparison{
			weight:     weight,
			similarity: weight * min(cosine, 1),
			// A pause where the word should go on is as telling as clear speech.
			confidence: heard.Activity*heard.Confidence + (1-heard.Activity)*UsualConfidence,
			agreement:  taught.agreement,
		}
	}
	return comparisons
}

// meanSimilarity returns the mean of the similarities that reach some level.
func meanSimilarity(comparisons []comparison, least float32) float32 {
	var sum, weights float32
	for _, c := range comparisons {
		if c.similarity >= least*c.weight {
			sum += c.confidence * c.similarity
			weights += c.confidence * c.weight
		}
	}
	return sum / (weights + 1e-6)
}

// anySimilarity is below every similarity.
const anySimilarity = -2

// deepestDip returns the most that any stretch falls short of the better half of the path.
// A shortfall counts in units of the spread that is usual there, which is small if that half
// fits closely and the examples agree. That is what tells "turn off" from "turn on".
func (t *Tuning) deepestDip(comparisons []comparison, mean, mostLevel float32) (deepest float32) {
	level := min(meanSimilarity(comparisons, mean), mostLevel)
	var dip float32
	for _, c := range comparisons {
		agreement := min(c.agreement, mostLevel)
		if agreement == 0 {
			agreement = 0.95 * level
		}
		spread := t.LeastSpread + 1 - (level+agreement)/2
		shortfall := max(0, level*c.weight-c.similarity) / spread
		dip = max(0, dip+(shortfall-t.UsualShortfall*c.weight)*root(c.confidence/UsualConfidence))
		deepest = max(deepest, dip)
	}
	return deepest
}

// discountTreble keeps an "s" that only one side could have carried from counting as a difference.
func discountTreble(comparisons []comparison, t *template, frames []Frame, path []pair) {
	isNarrow := func(frames []Frame) bool { return frames[len(frames)-1].Views[Main].Narrow }
	taughtWide := slices.ContainsFunc(t.members, func(e *Example) bool { return !isNarrow(e.Frames) })
	if len(path) == 0 || taughtWide != isNarrow(frames) {
		return
	}
	for i, p := range path {
		shared := 1 - max(t.states[p.state].treble, frames[p.frame].Views[t.view].Treble)
		comparisons[i].weight *= shared
		comparisons[i].similarity *= shared
	}
}
