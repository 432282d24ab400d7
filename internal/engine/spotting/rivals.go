package spotting

import (
	"cmp"
	"slices"

	"github.com/engram/engram/internal/engine/features"
)

const (
	mostRivals   = 16            // of a template
	searchFrames = 30 * 60 * 100 // of counter-examples, in all: half an hour
)

// learnRivals gives each template the stretches of the counter-examples that
// come closest to being taken for it.
func learnRivals(templates []*template, counters [][]features.Frame) {
	type suspect struct {
		excerpt
		fit float32
	}
	suspects := map[*template][]suspect{}
	slices.SortStableFunc(counters, func(a, b []features.Frame) int { return len(a) - len(b) })
	budget := searchFrames
	for i, frames := range counters {
		frames = frames[:min(len(frames), budget/(len(counters)-i))]
		budget -= len(frames)
		s := newScanner(templates)
		for t := range len(frames) + settleFrames {
			f := &silence
			if t < len(frames) {
				f = &frames[t]
			}
			for _, p := range s.push(f) {
				if p.start < len(frames) {
					suspects[p.template] = append(suspects[p.template], suspect{excerpt{frames, p.start, min(p.end, len(frames))}, p.fit})
				}
			}
		}
	}
	forEach(len(templates), func(i int) {
		t, found := templates[i], suspects[templates[i]]
		slices.SortStableFunc(found, func(a, b suspect) int { return cmp.Compare(b.fit, a.fit) })
		for layout := t.layout; layout < features.Layouts; layout++ {
			var hearings []hearing
			for _, s := range found[:min(len(found), 4*mostRivals)] {
				if h, ok := t.hear(s.excerpt, layout); ok {
					hearings = append(hearings, h)
				}
			}
			slices.SortStableFunc(hearings, func(a, b hearing) int { return cmp.Compare(b.fit, a.fit) })
			for _, h := range hearings[:min(len(hearings), mostRivals)] {
				t.forms[layout].rivals = append(t.forms[layout].rivals, h.heard)
			}
		}
	})
}

// doubt returns what the hearing loses for being more like a counter-example than like the word.
func (h *hearing) doubt() float64 {
	var closest float32
	for _, rival := range h.form.rivals {
		closest = max(closest, likeness(rival, h.heard))
	}
	return float64(max(0, closest-likeness(h.form.states, h.heard)))
}
