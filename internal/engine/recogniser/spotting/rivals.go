package spotting

import (
	"cmp"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

const (
	mostRivals   = 16            // of a template
	searchFrames = 30 * 60 * 100 // of all counter-examples together: half an hour

	usualRivalry = 0.75 // a word's likeness to a rival, as a share of that to its own template
	leaningDoubt = 0.4  // times the likeness to a rival beyond that
	losingDoubt  = 3    // times the likeness to a rival beyond that to the template
)

// suspect is a stretch that is not a word, and how well the scan fitted a word to it.
type suspect struct {
	excerpt
	fit float32
}

// learnRivals gives each template the stretches of the counter-examples that
// come closest to being taken for it.
func learnRivals(templates []*template, counters [][]features.Frame) {
	suspects := map[*template][]suspect{}
	slices.SortStableFunc(counters, func(a, b []features.Frame) int { return len(a) - len(b) })
	budget := searchFrames
	for i, frames := range counters {
		frames = frames[:min(len(frames), budget/(len(counters)-i))]
		budget -= len(frames)
		findSuspects(suspects, templates, frames)
	}
	forEach(len(templates), func(i int) {
		t := templates[i]
		for layout := t.layout; layout < features.Layouts; layout++ {
			hearings := t.hearBest(suspects[t], 3*mostRivals, layout)
			for _, h := range hearings[:min(len(hearings), mostRivals)] {
				t.forms[layout].rivals = append(t.forms[layout].rivals, h.heard)
			}
		}
	})
}

func findSuspects(found map[*template][]suspect, templates []*template, frames []features.Frame) {
	s := newScanner(templates)
	note := func(proposals []proposal) {
		for _, p := range proposals {
			if p.start < len(frames) {
				found[p.template] = append(found[p.template], suspect{excerpt{frames, p.start, min(p.end, len(frames))}, p.fit})
			}
		}
	}
	for t := range frames {
		note(s.push(&frames[t]))
	}
	note(s.flush())
}

// hearBest hears so many of the likeliest suspects, and returns the best fit first.
func (t *template) hearBest(suspects []suspect, count int, layout features.Layout) (hearings []hearing) {
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(b.fit, a.fit) })
	for _, s := range suspects[:min(len(suspects), count)] {
		if h, ok := t.hear(s.excerpt, layout); ok {
			hearings = append(hearings, h)
		}
	}
	slices.SortStableFunc(hearings, func(a, b hearing) int { return cmp.Compare(b.fit, a.fit) })
	return hearings
}

// doubt returns the merit that the hearing loses for being like a counter-example.
func (h *hearing) doubt() float64 {
	rival, own := h.closest(h.form.rivals), float64(likeness(h.form.states, h.heard))
	return leaningDoubt*max(0, rival-usualRivalry*own) + losingDoubt*max(0, rival-own)
}
