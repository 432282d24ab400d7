package spotting

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/features"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/phones"
	"github.com/engram/engram/internal/engine/words"
)

var (
	wordRange         = 30.0  // decibels below an example's peak at which it starts and ends
	tailRange float32 = 18    // and below which its end is only the room's echo, which other sounds hide
	kinship   float32 = -0.05 // the least fit of an example to another that says the word the same way
)

const (
	mostExamples  = 64 // of a word, that are learnt from
	mostMembers   = 8  // of a template, that are kept whole
	mostTemplates = 4  // of a word
	longestTail   = 10 // frames
)

// template is one way of saying a word: the examples that say it so, aligned
// and averaged. The average has less of each speaker in it than any example.
type template struct {
	word     string
	examples int
	tail     int                     // frames by which the word outlasts its last state
	layout   features.Layout         // the widest that its examples cover
	forms    [features.Layouts]*form // from layout on
}

// form is a template on one layout.
type form struct {
	states    []phones.Vector
	members   [][]phones.Vector // examples, state by state
	rivals    [][]phones.Vector // counter-examples, likewise
	agreement float32           // of the examples with their average, up to 1
}

func (t *template) states() int { return len(t.forms[features.Narrow].states) }

func learnTemplates(v *words.Vocabulary) []*template {
	examples := map[string][]excerpt{}
	var counters [][]features.Frame
	for e := range v.Examples() {
		frames, word := e.Utterance.Frames()
		if e.Word == "" {
			counters = append(counters, frames)
		} else if word.End > word.Start && len(examples[e.Word]) < mostExamples {
			examples[e.Word] = append(examples[e.Word], excerpt{frames, word.Start, word.End}.trimmed(wordRange))
		}
	}
	names := slices.Sorted(maps.Keys(examples))
	learnt := make([][]*template, len(names))
	forEach(len(names), func(i int) { learnt[i] = learnWord(names[i], examples[names[i]]) })
	templates := slices.Concat(learnt...)
	learnRivals(templates, counters)
	return templates
}

// forEach runs tasks on the idle cores. Many streams may be waiting for a
// model, so none of them may cancel the work on it.
func forEach(tasks int, run func(task int)) {
	_ = parallel.Do(context.Background(), tasks, func(_, task int) { run(task) })
}

// learnWord makes a template of the examples that are like the most typical
// one, and then does the same with the rest.
func learnWord(word string, examples []excerpt) (templates []*template) {
	layout := commonLayout(examples)
	for len(examples) > 0 && len(templates) < mostTemplates {
		var g group
		g, examples = groupOf(examples, layout)
		whole := g.length()
		g, _ = groupOf(g.withoutTails(), layout)
		t := &template{word: word, examples: len(g), layout: layout, tail: min(max(whole-g.length(), 0), longestTail)}
		for l := layout; l < features.Layouts; l++ {
			t.forms[l] = g.form(l)
		}
		templates = append(templates, t)
	}
	return templates
}

func commonLayout(examples []excerpt) features.Layout {
	narrow := 0
	for _, e := range examples {
		if e.layout() == features.Narrow {
			narrow++
		}
	}
	if 2*narrow >= len(examples) {
		return features.Narrow
	}
	return features.Wide
}

// member is an example, and where the states of its group lie in it.
type member struct {
	excerpt
	heard  []phones.Step
	places []place
}

// group is examples that are aligned with each other.
type group []member

// groupOf aligns the examples that are like the most typical one, and returns the rest.
func groupOf(examples []excerpt, layout features.Layout) (g group, rest []excerpt) {
	all := make(group, len(examples))
	for i, e := range examples {
		all[i] = member{excerpt: e, heard: e.steps(layout)}
	}
	typical := all.typical()
	states := all[typical].own()
	for i, m := range all {
		var fit float32
		if fit, m.places = align(states, m.heard); fit >= kinship || i == typical {
			g = append(g, m)
		} else {
			rest = append(rest, m.excerpt)
		}
	}
	g.evenOut()
	states = average(g.gathered())
	for i := range g {
		if _, places := align(states, g[i].heard); places != nil {
			g[i].places = places
		}
	}
	g.evenOut()
	return g, rest
}

// own returns an example's steps as states.
func (m member) own() (states []phones.Vector) {
	for _, step := range m.heard[margin/phones.Stride : len(m.heard)-margin/phones.Stride] {
		states = append(states, step.Vector)
	}
	return states
}

// typical returns the example that best fits the others and has a usual length.
func (g group) typical() (index int) {
	g = g[:min(len(g), mostMembers)]
	best, usual := math.Inf(-1), float64(g.length())
	for i, m := range g {
		states, merit := m.own(), -3*math.Abs(math.Log(float64(m.length())/usual))
		for k, other := range g {
			if k != i {
				fit, _ := align(states, other.heard)
				merit += float64(max(fit, 0))
			}
		}
		if merit > best {
			best, index = merit, i
		}
	}
	return index
}

// length returns the median number of frames.
func (g group) length() int { return median(g, member.length) }

func median[T int | float32](g group, of func(member) T) T {
	values := make([]T, len(g))
	for i, m := range g {
		values[i] = of(m)
	}
	slices.Sort(values)
	return (values[(len(g)-1)/2] + values[len(g)/2]) / 2
}

// evenOut chooses new states that lie one step apart on average, so that the
// template has the examples' mean rhythm and not the typical one's.
func (g group) evenOut() {
	middle := func(p place) float64 { return float64(p.first+p.last) / 2 }
	times := make([]float64, len(g[0].places))
	for _, m := range g {
		for j, p := range m.places {
			times[j] += (middle(p) - middle(m.places[0])) / float64(len(g))
		}
	}
	last := len(times) - 1
	count := int(times[last] + 1.5)
	for i, m := range g {
		g[i].places = make([]place, count)
		for k := range count {
			time := times[last] * float64(k) / float64(max(count-1, 1))
			j, _ := slices.BinarySearch(times[:last], time)
			at := middle(m.places[j])
			if j > 0 {
				at -= (at - middle(m.places[j-1])) * (times[j] - time) / max(times[j]-times[j-1], 1e-9)
			}
			g[i].places[k] = place{int(at + 0.25), int(at + 0.75)}
		}
	}
}

// withoutTails cuts each example to the states that most of them have, which
// drops one recording's breath or click, and every recording's dying echo.
func (g group) withoutTails() []excerpt {
	levels := make([]float32, len(g[0].places))
	for j := range levels {
		levels[j] = median(g, func(m member) float32 { return m.heard[m.places[j].first].Level })
	}
	last, floor := len(levels)-1, min(-tailRange, slices.Max(levels))
	for levels[last] < floor {
		last--
	}
	cut := make([]excerpt, len(g))
	for i, m := range g {
		cut[i] = m.between(m.places[0].first, m.places[last].last)
	}
	return cut
}

func (g group) gathered() [][]phones.Vector {
	all := make([][]phones.Vector, len(g))
	for i, m := range g {
		all[i] = gather(m.heard, m.places)
	}
	return all
}

func (g group) form(layout features.Layout) *form {
	for i := range g {
		g[i].heard = g[i].steps(layout)
	}
	members := g.gathered()
	f := &form{states: average(members), members: slices.Clone(members[:min(len(members), mostMembers)])}
	for _, m := range members {
		f.agreement += likeness(m, f.states) / float32(len(members))
	}
	return f
}

// average returns the mean of some sequences, scaled to a mean length of 1. A
// state on which they disagree comes out short, and so counts for less.
func average(sequences [][]phones.Vector) []phones.Vector {
	sums, states := make([]phones.Vector, len(sequences[0])), make([]phones.Vector, len(sequences[0]))
	var length float64
	for j := range sums {
		for _, s := range sequences {
			sums[j].Add(&s[j], 1)
		}
		length += math.Sqrt(float64(sums[j].Dot(&sums[j]))) / float64(len(sums))
	}
	for j := range states {
		states[j].Add(&sums[j], float32(1/length))
	}
	return states
}

// likeness returns the mean similarity of two aligned sequences.
func likeness(a, b []phones.Vector) (mean float32) {
	for j := range a {
		mean += a[j].Dot(&b[j]) / float32(len(a))
	}
	return mean
}
