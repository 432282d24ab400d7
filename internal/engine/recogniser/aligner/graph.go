package aligner

import (
	"fmt"

	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/engine/simd"
)

// graph is the decoding graph of some patterns: junctions, joined by templates. It never changes.
type graph struct {
	tuning    *Tuning
	templates []*template // each once
	bundles   []bundle    // each once
	junctions []junction  // Every way into a junction is from one earlier junction.
	ends      []end       // in the order of the patterns
	views     [Views]bool // that its words are heard in
}

// junction is the place after a slot. Patterns that begin alike share their
// first junctions, and all share junction 0, which comes before any slot.
type junction struct {
	from     int // the junction before the slot
	slot     int // its number in the pattern
	optional bool
	bundles  []int // of the templates that fill the slot
}

// end is the junction after a pattern's last slot.
type end struct {
	pattern  *phrase.Pattern
	junction int
}

// bundle lays some templates of one view end to end, so that one trellis warps them all.
type bundle struct {
	view  View
	ways  []way
	cells int
}

// way is a template in a bundle.
type way struct {
	template int
	offset   int // of the template's own trellis in the bundle's
	lastCell int // in the bundle's trellis
}

// newGraph builds the graph. It adds a nameless pattern that any one template fills, so that a
// counter-example, or a word that is in no phrase, can claim an utterance.
func (m *Model) newGraph(patterns []phrase.Pattern) *graph {
	b := graphBuilder{
		graph:     &graph{tuning: m.tuning, templates: m.templates(), junctions: make([]junction, 1)},
		byWord:    map[string][]int{},
		bundlesOf: map[string][]int{},
		after:     map[branch]int{},
	}
	all := make([]int, len(b.templates))
	for i, t := range b.templates {
		b.byWord[t.word] = append(b.byWord[t.word], i)
		all[i] = i
	}
	for i := range patterns {
		b.addPattern(&patterns[i])
	}
	for _, some := range b.bundles {
		b.views[some.view] = true
	}
	b.ends = append(b.ends, end{pattern: &phrase.Pattern{}, junction: len(b.junctions)})
	b.junctions = append(b.junctions, junction{bundles: b.addBundles(all)})
	return b.graph
}

// graphBuilder finds what the patterns have in common.
type graphBuilder struct {
	*graph
	byWord    map[string][]int // the templates of each word
	bundlesOf map[string][]int // by a slot's words
	after     map[branch]int   // the junction that each branch leads to
}

// branch is a slot that follows a junction.
type branch struct {
	from     int
	words    string
	optional bool
}

func (b *graphBuilder) addPattern(p *phrase.Pattern) {
	at := 0
	for i, slot := range p.Slots {
		next := branch{from: at, words: fmt.Sprintf("%q", slot.Words), optional: slot.Optional}
		if b.bundlesOf[next.words] == nil {
			var templates []int
			for _, word := range slot.Words {
				templates = append(templates, b.byWord[word]...)
			}
			b.bundlesOf[next.words] = b.addBundles(templates)
		}
		if b.after[next] == 0 {
			b.after[next] = len(b.junctions)
			b.junctions = append(b.junctions,
				junction{from: at, slot: i, optional: slot.Optional, bundles: b.bundlesOf[next.words]})
		}
		at = b.after[next]
	}
	b.ends = append(b.ends, end{pattern: p, junction: at})
}

// addBundles bundles some templates in their order, and returns the bundles' numbers.
func (g *graph) addBundles(templates []int) (added []int) {
	for _, i := range templates {
		t := g.templates[i]
		if added == nil || g.bundles[len(g.bundles)-1].view != t.view {
			added = append(added, len(g.bundles))
			g.bundles = append(g.bundles, bundle{view: t.view})
		}
		g.bundles[len(g.bundles)-1].add(i, t)
	}
	return added
}

// add lays a template after the others. Paths only move on, so the cells
// after a template's last state can be those from which the next is entered.
func (b *bundle) add(number int, t *template) {
	offset := 0
	if len(b.ways) > 0 {
		offset = b.ways[len(b.ways)-1].lastCell + 1
	}
	b.ways = append(b.ways, way{template: number, offset: offset, lastCell: offset + t.lastCell()})
	b.cells = cellsFor(offset + len(t.states))
}

// bytes bounds the memory of decoding a number of frames.
func (g *graph) bytes(frames int) (bytes int) {
	for _, j := range g.junctions {
		bytes += 128 + 8*frames
		for _, number := range j.bundles {
			bytes += 64 + 8*g.bundles[number].cells
		}
	}
	for _, b := range g.bundles {
		bytes += 128 + 48*len(b.ways) + 4*b.cells
	}
	for _, t := range g.templates {
		bytes += 4 * simd.TileInputs * t.fits.Outputs()
	}
	return bytes
}
