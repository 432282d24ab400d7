package aligner

import (
	"cmp"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	// mostTemplates bounds the different ways in which one word may be said.
	mostTemplates = 16
	// mostAveraged bounds the frames of examples that one word's templates are
	// made from, and so the time that a change to the word takes.
	mostAveraged = 10_000
)

// learn averages a word's examples, which leaves less of any one voice than an
// example has. One that is unlike those before it starts another template.
func learn(word string, examples []*Example) []*template {
	var clusters []*cluster
	examples = typicalFirst(examples)
	for _, e := range examples {
		nearest, path, similarity := nearestCluster(clusters, e)
		switch {
		case nearest != nil && similarity >= e.tuning.SameSaying:
			nearest.add(e, path)
		case len(clusters) > 0 && e.fragmentOf(clusters[0].template):
			// It is left out.
		case len(clusters) < mostTemplates:
			clusters = append(clusters, newCluster(word, e))
		}
	}
	templates := make([]*template, len(clusters))
	for i, c := range clusters {
		t := c.refined()
		if t.tuning.Details == 0 {
			t.spread = t.tuning.spreadOf(examples)
			t.originals = examples[:min(len(examples), nearbyExamples)]
			t.variety = varietyOf(t, t.members[0].Frames)
		}
		templates[i] = t
	}
	return templates
}

// fragmentOf reports whether an example is too short, beside its word's first template,
// to be another way of saying the word. Its recording was most likely cut off.
func (e *Example) fragmentOf(t *template) bool {
	const syllable = 12 // frames
	return len(e.Frames) < min(syllable, len(t.states)*2/3)
}

// typicalFirst returns the examples that are averaged, from one of a typical length outwards.
// That is a little above the median, since a flaw more often shortens an example than lengthens it.
func typicalFirst(examples []*Example) []*Example {
	var kept []*Example
	frames := 0
	for _, e := range examples {
		frames += len(e.Frames)
		if !e.Empty() && len(e.Frames) <= LongestExample && (frames <= mostAveraged || kept == nil) {
			kept = append(kept, e)
		}
	}
	if kept == nil {
		return nil
	}
	slices.SortStableFunc(kept, func(a, b *Example) int { return len(a.Frames) - len(b.Frames) })
	typical := len(kept[len(kept)*3/5].Frames)
	departure := func(e *Example) int { return max(len(e.Frames)-typical, typical-len(e.Frames)) }
	slices.SortStableFunc(kept, func(a, b *Example) int { return cmp.Compare(departure(a), departure(b)) })
	return kept
}

func nearestCluster(clusters []*cluster, e *Example) (nearest *cluster, path []pair, similarity float32) {
	for _, c := range clusters {
		if c.template.view != e.view || e.fragmentOf(c.template) {
			continue
		}
		p := align(c.template, e.Frames)
		s := meanSimilarity(compare(c.template, e.Frames, p), anySimilarity)
		if p != nil && (nearest == nil || s > similarity) {
			nearest = c
			path = p
			similarity = s
		}
	}
	return nearest, path, similarity
}

// cluster is the mean of some examples along their alignments: DTW barycentre averaging.
type cluster struct {
	template *template
	sums     []stateSum
}

// stateSum adds up one vector of each example.
type stateSum struct {
	vector                               []float32
	norms, squares                       float32 // of the Dimensions of those vectors
	length, activity, confidence, treble float32
}

// reliability is 1 where the examples agree, and less where they differ.
func (s *stateSum) reliability(t *Tuning) float32 {
	const small = 0.01 // It makes a pause reliable.
	return float32(math.Pow(float64((Norm(s.vector[:t.Dimensions])+small)/(s.norms+small)), t.Reliance))
}

func newCluster(word string, e *Example) *cluster {
	c := &cluster{
		template: newTemplate(e.tuning, word, e.view, len(e.Frames), e.tuning.searched()),
	}
	c.reset()
	path := make([]pair, len(e.Frames))
	for i := range path {
		path[i] = pair{state: i, frame: i}
	}
	c.add(e, path)
	c.template.originals = c.template.members[:1]
	return c
}

// reset empties the sums.
func (c *cluster) reset() {
	c.sums = make([]stateSum, len(c.template.states))
	vectors := simd.NewRows(len(c.sums), c.template.tuning.searched())
	for j := range c.sums {
		c.sums[j].vector = vectors.Row(j)[:c.template.tuning.searched()]
	}
}

// add takes in an example. A large cluster's template is brought up to date less and less often.
func (c *cluster) add(e *Example, path []pair) {
	c.accumulate(e, path)
	c.template.members = append(c.template.members, e)
	n := len(c.template.members)
	if n&(n-1) == 0 { // a power of two
		c.update()
	}
}

func (c *cluster) accumulate(e *Example, path []pair) {
	mean := make([]float32, e.tuning.searched())
	for len(path) > 0 {
		stay := 1
		for stay < len(path) && path[stay].state == path[0].state {
			stay++
		}
		sum := &c.sums[path[0].state]
		share := 1 / float32(stay)
		clear(mean)
		for _, p := range path[:stay] {
			d := &e.Frames[p.frame].Views[e.view]
			d.addTo(mean, share)
			sum.length += share * d.length
			sum.activity += share * d.Activity
			sum.confidence += share * d.Confidence
			sum.treble += share * d.Treble
		}
		for i, x := range mean {
			sum.vector[i] += x
		}
		square := simd.Dot(mean[:e.tuning.Dimensions], mean[:e.tuning.Dimensions])
		sum.squares += square
		sum.norms += root(square)
		path = path[stay:]
	}
}

// update makes the template the mean of the sums.
func (c *cluster) update() {
	n := float32(len(c.template.members))
	tuning := c.template.tuning
	var mean float32
	v := make([]float32, tuning.searched())
	for j := range c.sums {
		mean += c.sums[j].reliability(tuning) / float32(len(c.sums))
	}
	for j, sum := range c.sums {
		s := state{
			weight:     sum.reliability(tuning) / mean,
			length:     sum.length / n,
			activity:   sum.activity / n,
			confidence: sum.confidence / n,
			treble:     sum.treble / n,
		}
		copy(v, sum.vector)
		total := Norm(v[:tuning.Dimensions])
		if n > 1 {
			s.agreement = max((total*total-sum.squares)/(sum.norms*sum.norms-sum.squares+1e-3), 0.01)
		}
		Scale(v[:tuning.Dimensions], s.length/(total+1e-9))
		v[tuning.Dimensions] /= n
		c.template.states[j] = s
		c.template.setVector(j, v, s.weight)
	}
}

// refined aligns every member again, now with the mean of them all.
func (c *cluster) refined() *template {
	c.update()
	if len(c.template.members) > 2 {
		c.reset()
		for _, e := range c.template.members {
			c.accumulate(e, align(c.template, e.Frames))
		}
		c.update()
	}
	return c.template
}
