package spotting

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phones"
)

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
	for i, m := range f.members {
		for _, other := range f.members[:i] {
			f.agreement += likeness(m, other) * 2 / float32(len(f.members)*(len(f.members)-1))
		}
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
