package aligner

import (
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/engine/simd"
)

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
	tiles     []simd.Rows      // for each template, its fits to the next few frames
	fits      [][]float32      // for each bundle, its fits to the present frame
	trellises [][]simd.Trellis // for each bundle of each junction
	scores    []float32        // of the best path at each junction
	arrivals  []arrival        // for each junction, before the first frame and after each
}

// placedWord is a template on the best path, and the slot that it fills.
type placedWord struct {
	ending
	slot int
}

// decode returns the pattern that explains some frames best, and its words. Each frame has a
// salience, by which it costs a path that leaves it to no word.
func (g *graph) decode(frames []Frame, saliences []float32) (*phrase.Pattern, []placedWord) {
	d := newDecoding(g, len(frames))
	d.arrive(0)
	for at := 0; at < len(frames); at += simd.TileInputs {
		next := frames[at:min(at+simd.TileInputs, len(frames))]
		for i, t := range g.templates {
			t.fit(d.tiles[i], next)
		}
		for i := range next {
			d.gatherFits(i)
			d.advance(at+i, &next[i])
			d.arrive(g.tuning.Unexplained * saliences[at+i])
		}
	}
	return d.backtrack(len(frames))
}

func newDecoding(g *graph, frames int) *decoding {
	d := &decoding{
		graph:     g,
		trellises: make([][]simd.Trellis, len(g.junctions)),
		scores:    slices.Repeat([]float32{unreached}, len(g.junctions)),
		arrivals:  make([]arrival, 0, (frames+1)*len(g.junctions)),
	}
	d.scores[0] = 0
	for _, t := range g.templates {
		d.tiles = append(d.tiles, t.newTile())
	}
	for _, b := range g.bundles {
		d.fits = append(d.fits, make([]float32, b.cells))
	}
	for k, j := range g.junctions {
		for _, number := range j.bundles {
			d.trellises[k] = append(d.trellises[k], newTrellis(g.bundles[number].cells))
		}
	}
	return d
}

// gatherFits lays out row i of the tiles as the bundles have their templates.
func (d *decoding) gatherFits(i int) {
	for number, b := range d.bundles {
		for _, w := range b.ways {
			copy(d.fits[number][w.offset:w.lastCell+1], d.tiles[w.template].Row(i))
		}
	}
}

// advance takes every word through a frame, which has a place in the utterance.
func (d *decoding) advance(place int, f *Frame) {
	var moves [Views]simd.Moves
	for v := range moves {
		d.tuning.price(&moves[v], &f.Views[v], &byFrame, d.tuning.Reward)
	}
	for k := range d.junctions {
		j := &d.junctions[k]
		if d.scores[j.from] < unreached/2 {
			continue // No path has come so far yet.
		}
		// These replace whatever has run on from the template before.
		entrance := [firstCell]float32{unreached, unreached, d.scores[j.from] - d.tuning.WordCost}
		for i, number := range j.bundles {
			b, trellis := &d.bundles[number], &d.trellises[k][i]
			for _, w := range b.ways {
				*(*[firstCell]float32)(trellis.Scores[w.offset:]) = entrance
				trellis.Tags[w.offset+firstCell-1] = int32(place)
			}
			trellis.Advance(d.fits[number], &moves[b.view])
		}
	}
}

// arrive finds the best path at each junction, given what waiting has cost.
func (d *decoding) arrive(waiting float32) {
	for k := range d.junctions {
		j := &d.junctions[k]
		best := d.scores[k] - waiting
		how := arrival{way: waited}
		for i, number := range j.bundles {
			trellis := &d.trellises[k][i]
			for _, w := range d.bundles[number].ways {
				if score := trellis.Scores[w.lastCell]; score > best {
					best = score
					how = arrival{int32(w.template), trellis.Tags[w.lastCell]}
				}
			}
		}
		if j.optional && d.scores[j.from] >= best {
			best = d.scores[j.from]
			how = arrival{way: skipped}
		}
		d.scores[k] = best
		d.arrivals = append(d.arrivals, how)
	}
}

func (d *decoding) backtrack(frames int) (*phrase.Pattern, []placedWord) {
	best := d.ends[0]
	for _, e := range d.ends {
		if d.scores[e.junction] > d.scores[best.junction] {
			best = e
		}
	}
	if d.scores[best.junction] <= unreached/2 {
		return nil, nil
	}
	var words []placedWord
	at := frames
	for k := best.junction; k > 0; {
		j := &d.junctions[k]
		switch how := d.arrivals[at*len(d.junctions)+k]; how.way {
		case waited:
			at--
		case skipped:
			k = j.from
		default:
			word := ending{template: d.templates[how.way], first: int(how.first), last: at}
			words = append(words, placedWord{word, j.slot})
			at = word.first
			k = j.from
		}
	}
	slices.Reverse(words)
	return best.pattern, words
}
