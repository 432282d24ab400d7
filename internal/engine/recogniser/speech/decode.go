package speech

import (
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/engine/simd"
)

// graph is the decoding graph of some patterns: junctions, joined by templates. It never changes.
type graph struct {
	templates []*template // each once
	junctions []junction  // Every way into a junction is from the one before it.
	views     [views]bool // that its words are heard in
}

// junction is the place before a pattern's first slot, or after a slot.
type junction struct {
	pattern *phrase.Pattern
	slot    int   // that it follows, or −1
	ways    []int // the templates that fill that slot
}

func (j *junction) optional() bool { return j.slot >= 0 && j.pattern.Slots[j.slot].Optional }

func (j *junction) final() bool { return j.slot == len(j.pattern.Slots)-1 }

// newGraph builds the graph. It adds a nameless pattern that any one template fills, so that a
// counter-example, or a word that is in no phrase, can claim an utterance.
func (m *Model) newGraph(patterns []phrase.Pattern) *graph {
	g := &graph{templates: m.templates()}
	byWord := map[string][]int{}
	all := make([]int, len(g.templates))
	for i, t := range g.templates {
		byWord[t.word] = append(byWord[t.word], i)
		all[i] = i
	}
	for i := range patterns {
		p := &patterns[i]
		g.junctions = append(g.junctions, junction{pattern: p, slot: -1})
		for s, slot := range p.Slots {
			j := junction{pattern: p, slot: s}
			for _, word := range slot.Words {
				j.ways = append(j.ways, byWord[word]...)
			}
			for _, way := range j.ways {
				g.views[g.templates[way].view] = true
			}
			g.junctions = append(g.junctions, j)
		}
	}
	other := &phrase.Pattern{Slots: make([]phrase.Slot, 1)}
	g.junctions = append(g.junctions, junction{pattern: other, slot: -1}, junction{pattern: other, ways: all})
	return g
}

// bytes bounds the memory of decoding a number of frames.
func (g *graph) bytes(frames int) (bytes int) {
	for _, j := range g.junctions {
		bytes += frames * 8
		for _, way := range j.ways {
			bytes += 128 + 8*g.templates[way].cells()
		}
	}
	for _, t := range g.templates {
		bytes += 4 * simd.TileInputs * t.fits.Outputs()
	}
	return bytes
}

// arrival says how the best path came to be at a junction after a frame.
type arrival struct {
	way   int32 // the template that has just ended, or one of the two below
	first int32 // that template's first frame
}

const (
	waited  = -1 // at this junction
	skipped = -2 // an optional slot
)

// decoding is one pass of dynamic time warping over a graph (one-pass Viterbi decoding).
type decoding struct {
	*graph
	warps    [][]warp  // for each way into each junction
	scores   []float32 // of the best path at each junction
	arrivals []arrival // for each junction, before the first frame and after each
}

// placedWord is a template on the best path, and the slot that it fills.
type placedWord struct {
	ending
	slot int
}

// decode returns the pattern that explains some frames best, and its words. Each frame has a
// salience, by which it costs a path that leaves it to no word.
func (g *graph) decode(frames []frame, saliences []float32) (*phrase.Pattern, []placedWord) {
	fitters := make([]warp, len(g.templates))
	for i, t := range g.templates {
		fitters[i] = newWarp(t)
	}
	d := newDecoding(g, fitters, len(frames))
	d.arrive(0)
	for at := 0; at < len(frames); at += simd.TileInputs {
		tile := frames[at:min(at+simd.TileInputs, len(frames))]
		for i := range fitters {
			fitters[i].prepare(tile)
		}
		for i := range tile {
			d.advance(i, at+i, &tile[i])
			d.arrive(tuning.Unexplained * saliences[at+i])
		}
	}
	return d.backtrack(len(frames))
}

func newDecoding(g *graph, fitters []warp, frames int) *decoding {
	d := &decoding{
		graph:    g,
		warps:    make([][]warp, len(g.junctions)),
		scores:   slices.Repeat([]float32{unreached}, len(g.junctions)),
		arrivals: make([]arrival, 0, (frames+1)*len(g.junctions)),
	}
	for k, j := range g.junctions {
		if j.slot < 0 {
			d.scores[k] = 0
		}
		d.warps[k] = make([]warp, len(j.ways))
		for i, way := range j.ways {
			d.warps[k][i] = fitters[way].fork()
		}
	}
	return d
}

// advance takes every word through the ith of the prepared frames, which has a place in the utterance.
func (d *decoding) advance(i, place int, f *frame) {
	for k, warps := range d.warps {
		for w := range warps {
			warps[w].enter(d.scores[k-1]-tuning.WordCost, place)
			warps[w].advance(i, f, &byFrame)
		}
	}
}

// arrive finds the best path at each junction, given what waiting has cost.
func (d *decoding) arrive(waiting float32) {
	for k := range d.junctions {
		j := &d.junctions[k]
		best := d.scores[k] - waiting
		how := arrival{way: waited}
		for i := range d.warps[k] {
			w := &d.warps[k][i]
			if score := w.Scores[w.lastCell()]; score > best {
				best = score
				how = arrival{int32(j.ways[i]), w.Tags[w.lastCell()]}
			}
		}
		if j.optional() && d.scores[k-1] >= best {
			best = d.scores[k-1]
			how = arrival{way: skipped}
		}
		d.scores[k] = best
		d.arrivals = append(d.arrivals, how)
	}
}

func (d *decoding) backtrack(frames int) (*phrase.Pattern, []placedWord) {
	k := -1
	for i := range d.junctions {
		if d.junctions[i].final() && d.scores[i] > unreached/2 && (k < 0 || d.scores[i] > d.scores[k]) {
			k = i
		}
	}
	if k < 0 {
		return nil, nil
	}
	var words []placedWord
	at := frames
	for d.junctions[k].slot >= 0 {
		switch how := d.arrivals[at*len(d.junctions)+k]; how.way {
		case waited:
			at--
		case skipped:
			k--
		default:
			end := ending{template: d.templates[how.way], first: int(how.first), last: at}
			words = append(words, placedWord{end, d.junctions[k].slot})
			at = end.first
			k--
		}
	}
	slices.Reverse(words)
	return d.junctions[k].pattern, words
}
