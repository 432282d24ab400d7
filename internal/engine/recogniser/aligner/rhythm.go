package aligner

const (
	// A sound starts anew if it rises by onsetDecibels, or if its activity does by onsetActivity.
	onsetDecibels = 4
	onsetActivity = 0.4
	// shortestRest is the least number of states that part two beeps or claps.
	shortestRest = 3
)

// missedOnsets counts the places where a signal starts again after a rest, and what was heard does not.
// An echo or a long beep can fill a rest and fit the spectrum well, but cannot start again.
func missedOnsets(t *template, frames []Frame, path []pair) (missed int) {
	resting := func(i int) bool { return t.states[path[i].state].activity < ActiveLevel }
	for i := 0; i < len(path); {
		rest := i
		for i < len(path) && resting(i) {
			i++
		}
		onset := i
		for i < len(path) && !resting(i) {
			i++
		}
		if rest == 0 || onset == len(path) || path[onset].state-path[rest].state < shortestRest {
			continue
		}
		if !rises(frames[path[rest].frame : path[i-1].frame+1]) {
			missed++
		}
	}
	return missed
}

// rises reports whether some frames hold an onset.
func rises(frames []Frame) bool {
	decibels := frames[0].Views[Signal].Decibels
	activity := frames[0].Views[Signal].Activity
	for i := range frames {
		d := &frames[i].Views[Signal]
		if d.Activity > ActiveLevel && (d.Decibels >= decibels+onsetDecibels || d.Activity >= activity+onsetActivity) {
			return true
		}
		decibels = min(decibels, d.Decibels)
		activity = min(activity, d.Activity)
	}
	return false
}
