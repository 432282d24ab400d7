package spotting

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phones"
)

// The terms of a hearing's merit, beside its fit.
const (
	memberMerit = 0.15 // times its likeness to the closest example
	pauseMerit  = 0.06 // for pauses on both sides, which chance matches within speech lack

	pauseStarts, pauseWhole = 10, 25 // decibels below the word

	partStates = 10
	leastPart  = 0.55 // of the whole word's likeness, that each part should have
	flawCost   = 2    // times what the worst part lacks
)

// neutralLikeness of a step to a state speaks neither for a word nor against it.
const neutralLikeness = 0.47

// hearing is an excerpt, levelled by itself and aligned with a template.
type hearing struct {
	excerpt
	form   *form
	fit    float32
	heard  []phones.Vector // at each state
	places []place
}

// hear aligns an excerpt with the template, on a layout no wider than the template's.
func (t *template) hear(e excerpt, layout features.Layout) (h hearing, ok bool) {
	h.form = t.forms[layout]
	steps := e.steps(layout)
	fit, places := align(h.form.states, steps)
	if places == nil {
		return h, false
	}
	h.excerpt, h.fit, h.heard = e.between(places[0].first, places[len(places)-1].last), fit, gather(steps, places)
	h.places = places
	return h, true
}

// closest returns the hearing's greatest likeness to one of some sequences.
func (h *hearing) closest(sequences [][]phones.Vector) (best float64) {
	for _, s := range sequences {
		best = max(best, float64(likeness(s, h.heard)))
	}
	return best
}

// flaw returns the merit that the hearing loses for a part that is far worse
// than the whole, as when a phrase differs from the taught one in one word.
func (h *hearing) flaw() float64 {
	states, part := h.form.states, min(partStates, len(h.heard))
	needed := leastPart * likeness(states, h.heard)
	worst := needed
	for j := range len(states) - part + 1 {
		worst = min(worst, likeness(states[j:j+part], h.heard[j:j+part]))
	}
	return flawCost * float64(needed-worst)
}

// excess returns by how much the hearing passes its bar, in a stream that listens for so many words.
func (h *hearing) excess(words int) float64 {
	apart := min(max((min(h.pauses())-pauseStarts)/(pauseWhole-pauseStarts), 0), 1)
	merit := float64(h.fit) + memberMerit*h.closest(h.form.members) + pauseMerit*apart - h.flaw() - h.doubt()
	return merit - min(h.form.bar()+h.form.crowding(words, apart), highestBar)
}

// evidence sums, over the steps that were heard, how far each is like its state.
// Unlike the fit it ignores tempo, which must not decide between like words.
func (h *hearing) evidence() (sum float64) {
	for j, p := range h.places {
		steps := float64(p.last - p.first + 1)
		if j > 0 && h.places[j-1] == p || j+1 < len(h.places) && h.places[j+1] == p {
			steps = 0.5
		}
		sum += steps * (float64(h.form.states[j].Dot(&h.heard[j])) - neutralLikeness)
	}
	return sum
}

// score puts an excess on the scale of clips' scores, where 0.5 is a match.
func score(excess float64) float64 { return 1 / (1 + math.Exp(-15*excess)) }
