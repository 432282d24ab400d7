package speech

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
	mostAveraged = 200 * stepsPerSecond
)

// learn averages a word's examples, which leaves less of any one voice than an
// example has. One that is unlike those before it starts another template.
func learn(word string, examples []*Example) []*template {
	var clusters []*cluster
	for _, e := range typicalFirst(examples) {
		nearest, path, similarity := nearestCluster(clusters, e)
		switch {
		case nearest != nil && similarity >= tuning.SameSaying:
			nearest.add(e, path)
		case len(clusters) > 0 && e.fragmentOf(clusters[0].template):
			// It is left out.
		case len(clusters) < mostTemplates:
			clusters = append(clusters, newCluster(word, e))
		}
	}
	templates := make([]*template, len(clusters))
	for i, c := range clusters {
		templates[i] = c.refined()
	}
	return templates
}

// fragmentOf reports whether an example is too short, beside its word's first template,
// to be another way of saying the word. Its recording was most likely cut off.
func (e *Example) fragmentOf(t *template) bool {
	const syllable = 12 // frames
	return len(e.frames) < min(syllable, len(t.states)*2/3)
}

// typicalFirst returns the examples that are averaged, from one of a typical length outwards.
// That is a little above the median, since a flaw more often shortens an example than lengthens it.
func typicalFirst(examples []*Example) []*Example {
	var kept []*Example
	frames := 0
	for _, e := range examples {
		frames += len(e.frames)
		if !e.Empty() && len(e.frames) <= 2*longestExample && (frames <= mostAveraged || kept == nil) {
			kept = append(kept, e)
		}
	}
	if kept == nil {
		return nil
	}
	slices.SortStableFunc(kept, func(a, b *Example) int { return len(a.frames) - len(b.frames) })
	typical := len(kept[len(kept)*3/5].frames)
	departure := func(e *Example) int { return max(len(e.frames)-typical, typical-len(e.frames)) }
	slices.SortStableFunc(kept, func(a, b *Example) int { return cmp.Compare(departure(a), departure(b)) })
	return kept
}

func nearestCluster(clusters []*cluster, e *Example) (nearest *cluster, path []pair, similarity float32) {
	for _, c := range clusters {
		if c.template.view != e.view || e.fragmentOf(c.template) {
			continue
		}
		p := align(c.template, e.frames)
		s := meanSimilarity(compare(c.template, e.frames, p), anySimilarity)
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
	vector               vector
	lengths, squares     float32 // of the sounds in those vectors
	activity, confidence float32
	treble               float32
}

// reliability is 1 where the examples agree, and less where they differ.
func (s *stateSum) reliability() float32 {
	const small = 0.01 // It makes a pause reliable.
	return float32(math.Pow(float64((length(s.vector.sound())+small)/(s.lengths+small)), tuning.Reliance))
}

func newCluster(word string, e *Example) *cluster {
	c := &cluster{
		template: newTemplate(word, e.view, len(e.frames), firstDetail),
		sums:     make([]stateSum, len(e.frames)),
	}
	path := make([]pair, len(e.frames))
	for i := range path {
		path[i] = pair{state: i, frame: i}
	}
	c.add(e, path)
	return c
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
	for len(path) > 0 {
		stay := 1
		for stay < len(path) && path[stay].state == path[0].state {
			stay++
		}
		sum := &c.sums[path[0].state]
		share := 1 / float32(stay)
		var mean vector
		for _, p := range path[:stay] {
			d := &e.frames[p.frame][e.view]
			d.addTo(mean[:firstDetail], share)
			sum.activity += share * d.activity
			sum.confidence += share * d.confidence
			sum.treble += share * d.treble
		}
		for i, x := range mean {
			sum.vector[i] += x
		}
		square := simd.Dot(mean.sound(), mean.sound())
		sum.squares += square
		sum.lengths += root(square)
		path = path[stay:]
	}
}

// update makes the template the mean of the sums.
func (c *cluster) update() {
	n := float32(len(c.template.members))
	var mean float32
	for j := range c.sums {
		mean += c.sums[j].reliability() / float32(len(c.sums))
	}
	for j, sum := range c.sums {
		s := state{
			weight:     sum.reliability() / mean,
			activity:   sum.activity / n,
			confidence: sum.confidence / n,
			treble:     sum.treble / n,
		}
		total := length(sum.vector.sound())
		if n > 1 {
			s.agreement = max((total*total-sum.squares)/(sum.lengths*sum.lengths-sum.squares+1e-3), 0.01)
		}
		scale(sum.vector.sound(), s.activity/(total+1e-9))
		sum.vector[quietDimension] /= n
		c.template.states[j] = s
		c.template.setVector(j, sum.vector[:firstDetail], s.weight)
	}
}

// refined aligns every member again, now with the mean of them all.
func (c *cluster) refined() *template {
	c.update()
	if len(c.template.members) > 2 {
		clear(c.sums)
		for _, e := range c.template.members {
			c.accumulate(e, align(c.template, e.frames))
		}
		c.update()
	}
	return c.template
}
