package speech

import (
	"cmp"
	"slices"
)

const (
	// mostDecoys bounds the stretches of long counter-examples that compete with one word.
	mostDecoys = 16
	// searchedFrames bounds how much of the long counter-examples is searched for them.
	searchedFrames = 1_800 * stepsPerSecond
	// decoyLogOdds is the verdict from which a stretch is near enough to a word to be worth its cost.
	decoyLogOdds = -4
)

// splitCounterExamples returns the templates of those that are one utterance, and those in
// which to look for decoys. An utterance with pauses is both, since its parts may be said alone.
func splitCounterExamples(examples []*Example) (rivals []*template, backgrounds []*Example) {
	for _, e := range examples {
		if e.rival != nil {
			rivals = append(rivals, e.rival)
		}
		if e.rival == nil || e.parts > 1 {
			backgrounds = append(backgrounds, e)
		}
	}
	return rivals, backgrounds
}

// findDecoys returns templates of the stretches of background that come closest to a word.
func findDecoys(word []*template, backgrounds []*Example) []*template {
	type decoy struct {
		Example
		logOdds float64
	}
	var found []decoy
	left := searchedFrames
	shorter := func(a, b *Example) int { return len(a.frames) - len(b.frames) }
	for i, e := range slices.SortedStableFunc(slices.Values(backgrounds), shorter) {
		// Short ones are searched whole, and the long ones share what is left.
		frames := e.frames[:min(len(e.frames), left/(len(backgrounds)-i))]
		left -= len(frames)
		s := newSearch(word, frames)
		s.finish()
		for _, w := range s.winners {
			if w.logOdds >= decoyLogOdds {
				found = append(found, decoy{Example{frames: frames[w.first:w.last], view: w.view}, w.logOdds})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b decoy) int { return cmp.Compare(b.logOdds, a.logOdds) })
	decoys := make([]*template, min(len(found), mostDecoys))
	for i := range decoys {
		decoys[i] = newCluster("", &found[i].Example).template
	}
	return decoys
}
