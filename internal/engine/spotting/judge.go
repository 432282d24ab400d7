package spotting

import (
	"math"
	"sync"

	"github.com/engram/engram/internal/engine/features"
	"github.com/engram/engram/internal/engine/phones"
)

// The terms of a bar. They were set so that read speech passes it about three
// times an hour, for wake phrases, commands and digits alike.
const (
	barBase       = 0.067
	barBabble     = 0.5   // times the template's best fits to babble
	barShortness  = 0.9   // over the root of its states, as chance fits a short word better
	barAgreement  = 0.2   // times its examples' likeness, which tells how well the word will fit
	barNarrow     = 0.04  // as fewer bands tell fewer sounds apart
	barCrowd      = 0.015 // times the logarithm of the words listened for, as each has its own false alarms
	highestBar    = 0.58  // which leaves the shortest words a chance
	mostAgreement = 0.68  // beyond which the examples are one person's, and others may yet speak
	loneAgreement = 0.52  // assumed of a single example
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

const babbleHearings = 16

// hearing is an excerpt, levelled by itself and aligned with a template.
type hearing struct {
	excerpt
	form  *form
	fit   float32
	heard []phones.Vector // at each state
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
	return merit - min(h.form.bar()+barCrowd*math.Log(float64(words)), highestBar)
}

// score puts an excess on the scale of clips' scores, where 0.5 is a match.
func score(excess float64) float64 { return 1 / (1 + math.Exp(-15*excess)) }

// bar foretells the merit that everyday speech seldom reaches.
func (t *template) bar(layout features.Layout) float64 {
	f, agreement := t.forms[layout], loneAgreement
	if len(f.members) > 1 {
		agreement = min(float64(f.agreement), mostAgreement)
	}
	bar := barBase + barBabble*t.babbleFit(layout) + barShortness/math.Sqrt(float64(t.states())) + barAgreement*agreement
	if layout == features.Narrow {
		bar += barNarrow
	}
	return bar
}

// babble is speech that holds no taught word, and what a scanner hears of it.
var babble = sync.OnceValues(func() (frames []features.Frame, steps []phones.Step) {
	frames = phones.Babble()
	stream, step := phones.Stream{Layout: features.Narrow}, phones.Step{}
	steps = make([]phones.Step, 0, len(frames)/phones.Stride)
	for t := range frames {
		if stream.Push(&step, &frames[t]) {
			steps = append(steps, step)
		}
	}
	return frames, steps
})

// babbleFit returns the mean of the template's best fits to babble.
func (t *template) babbleFit(layout features.Layout) (mean float64) {
	frames, steps := babble()
	track := newTrack(t, -1)
	var suspects []suspect
	for i := range steps {
		if track.follow(&steps[i]) {
			suspects = append(suspects, suspect{excerpt{frames, track.peak.start, track.peak.end}, track.peak.fit})
		}
	}
	hearings := t.hearBest(suspects, babbleHearings, layout)
	for _, h := range hearings {
		mean += float64(h.fit) / float64(len(hearings))
	}
	return mean
}
