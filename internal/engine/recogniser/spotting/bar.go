package spotting

import (
	"math"
	"sync"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phones"
)

// The terms of a bar. They were set so that read speech passes it about three
// times an hour, for wake phrases, commands and digits alike.
const (
	barBase       = 0.067
	barBabble     = 0.5  // times the template's best fits to babble
	barShortness  = 0.9  // over the root of its states, as chance fits a short word better
	barAgreement  = 0.2  // times its examples' likeness, which tells how well the word will fit
	barNarrow     = 0.04 // as fewer bands tell fewer sounds apart
	highestBar    = 0.59 // which leaves the shortest words a chance
	mostAgreement = 0.68 // beyond which the examples are one person's, and others may yet speak
	loneAgreement = 0.52 // assumed of a single example
)

// Each of several words has its own false alarms, and whoever gives commands
// also says other short things. So bars rise with the logarithm of the number
// of words, and faster if one person taught them, whose every word fits better.
const (
	crowdBar     = 0.022
	oneVoiceBar  = 0.15 // times the agreement beyond manyVoices
	manyVoices   = 0.62
	oneVoice     = 0.72 // assumed of a single example
	largestCrowd = 12
)

const babbleHearings = 16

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

// crowding returns the rise for a hearing that stands more or less apart, from 0 to 1.
func (f *form) crowding(words int, apart float64) float64 {
	agreement := oneVoice
	if len(f.members) > 1 {
		agreement = float64(f.agreement)
	}
	return math.Log(float64(min(words, largestCrowd))) * (crowdBar + oneVoiceBar*(1+2*apart)/3*max(0, agreement-manyVoices))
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
