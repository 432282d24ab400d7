package aligner

import (
	"cmp"
	"slices"
)

const (
	// mostDecoys bounds the stretches of long counter-examples that compete with one word.
	mostDecoys = 16
	// searchedFrames bounds how much of the long counter-examples is searched for them.
	searchedFrames = 90_000
	// decoyLogOdds is the verdict from which a stretch is near enough to a word to be worth its cost.
	decoyLogOdds = -4
)

// splitCounterExamples returns the templates of the rivals, and the backgrounds.
func splitCounterExamples(examples []*Example) (rivals []*template, backgrounds []*Example) {
	for _, e := range examples {
		if e.Rival {
			rivals = append(rivals, e.alone())
		}
		if e.Background {
			backgrounds = append(backgrounds, e)
		}
	}
	return rivals, backgrounds
}

// findDecoys returns templates of the stretches of background that come closest to a word.
func findDecoys(word []*template, backgrounds []*Example) []*template {
	type decoy struct {
		*Example
		logOdds float64
	}
	var found []decoy
	left := searchedFrames
	shorter := func(a, b *Example) int { return len(a.Frames) - len(b.Frames) }
	for i, e := range slices.SortedStableFunc(slices.Values(backgrounds), shorter) {
		// Short ones are searched whole, and the long ones share what is left.
		frames := e.Frames[:min(len(e.Frames), left/(len(backgrounds)-i))]
		left -= len(frames)
		s := newSearch(word, frames)
		s.finish()
		for _, w := range s.winners {
			if w.logOdds >= decoyLogOdds {
				found = append(found, decoy{w.tuning.NewExample("", w.view, frames[w.first:w.last]), w.logOdds})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b decoy) int { return cmp.Compare(b.logOdds, a.logOdds) })
	decoys := make([]*template, min(len(found), mostDecoys))
	for i := range decoys {
		decoys[i] = found[i].alone()
	}
	return decoys
}
