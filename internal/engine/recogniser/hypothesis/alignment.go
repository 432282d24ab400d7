package hypothesis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Alignment says how one example lies in what was heard.
type Alignment struct {
	Example    string  // its id
	Similarity float64 // from 0 to 1
	Pairs      []Pair  // in order of time
}

// Pair is a moment of an example, and the moment at which it was heard.
type Pair struct {
	Taught, Heard float64 // each in seconds on its own clock
	Weight        float64 // how well the two agree, from 0 up
}

// HeardAt returns when a moment of the example was heard, going by the first pair that is not before it.
func (a Alignment) HeardAt(taught float64) float64 {
	if len(a.Pairs) == 0 {
		return math.Inf(1)
	}
	byTime := func(p Pair, time float64) int { return cmp.Compare(p.Taught, time) }
	i, _ := slices.BinarySearchFunc(a.Pairs, taught, byTime)
	nearest := a.Pairs[min(i, len(a.Pairs)-1)]
	return nearest.Heard + (taught - nearest.Taught)
}

// Line is a steady tempo, which takes the moment Taught to the moment Heard.
type Line struct {
	Taught, Heard float64
	Stretch       float64 // above 1 is slower than taught
}

// HeardAt returns when the line expects a moment of the example.
func (l Line) HeardAt(taught float64) float64 { return l.Heard + l.Stretch*(taught-l.Taught) }

// Line returns the straight line that comes closest to the pairs, trusting each by its weight.
func (a Alignment) Line() Line {
	if len(a.Pairs) == 0 {
		return Line{Stretch: 1}
	}
	// Times are taken from the first pair's, since a clock as large as Unix time would cost their precision.
	line := Line{Taught: a.Pairs[0].Taught, Heard: a.Pairs[0].Heard, Stretch: 1}
	var taught, heard, weights []float64
	for _, p := range a.Pairs {
		if p.Weight > 0 {
			taught = append(taught, p.Taught-line.Taught)
			heard = append(heard, p.Heard-line.Heard)
			weights = append(weights, p.Weight)
		}
	}
	if len(weights) == 0 {
		return line
	}
	if last := len(weights) - 1; taught[0] < taught[last] && heard[0] < heard[last] {
		stretch := stat.PopStdDev(heard, weights) / stat.PopStdDev(taught, weights)
		if stretch > 0 && !math.IsInf(stretch, 0) {
			line.Stretch = stretch
		}
	}
	line.Taught += stat.Mean(taught, weights)
	line.Heard += stat.Mean(heard, weights)
	return line
}
