package spotting

import (
	"math"

	"github.com/engram/engram/internal/engine/features"
	"github.com/engram/engram/internal/engine/phones"
)

// hearing is an excerpt, levelled by itself and aligned with a template.
type hearing struct {
	excerpt
	template *template
	form     *form
	fit      float32
	heard    []phones.Vector // at each state
}

// hear aligns an excerpt with the template, on a layout no wider than the template's.
func (t *template) hear(e excerpt, layout features.Layout) (h hearing, ok bool) {
	h = hearing{template: t, form: t.forms[layout]}
	steps := e.steps(layout)
	fit, places := align(h.form.states, steps)
	if places == nil {
		return h, false
	}
	h.excerpt, h.fit, h.heard = e.between(places[0].first, places[len(places)-1].last), fit, gather(steps, places)
	return h, true
}

// closest returns the mean, over the states, of the best similarity to any of some sequences.
func (h *hearing) closest(sequences [][]phones.Vector) (mean float32) {
	for j := range h.heard {
		var best float32
		for _, s := range sequences {
			best = max(best, s[j].Dot(&h.heard[j]))
		}
		mean += best / float32(len(h.heard))
	}
	return mean
}

// excess returns by how much the hearing fits better than everyday speech ever does.
func (h *hearing) excess() float64 {
	before, after := h.pauses()
	apart := min(max((min(before, after)-10)/15, 0), 1)
	return float64(h.fit) - 0.35 + 0.03*apart - h.doubt()
}

// score puts an excess on the scale of clips' scores, where 0.5 is a match.
func score(excess float64) float64 { return 1 / (1 + math.Exp(-15*excess)) }
