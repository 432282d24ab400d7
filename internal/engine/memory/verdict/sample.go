package verdict

import (
	"slices"
	"sort"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

const (
	sampleSize = 256
	// A sample of long codes is smaller, so that reading it stays quick.
	sampleValues = 1 << 18
	sampleBits   = 1 << 20
	leastSample  = 16
)

func sampleSizeFor(shape pattern.Shape) int {
	most := sampleBits
	if shape.Kind == pattern.Analogue {
		most = sampleValues
	}
	return max(leastSample, min(sampleSize, most/shape.Length))
}

// thing is a sampled code, which stands for its near copies too.
type thing struct {
	point
	group int
	// radius is the distance up to which another code is a near copy of it.
	radius float32
}

// sampler reads the codes of a sketch in turn.
type sampler struct {
	shape  pattern.Shape
	count  int
	codeAt func(int) Code
	// read counts the codes that the sample stands for, and asked those that were looked at.
	read, asked int
	groups      map[string]int // the number of each
}

// sample returns codes of which none is a near copy of another.
func (s *sampler) sample() table {
	t := newTable(s.fill(nil, nil))
	var crowds []thing
	for len(crowds) < mostCrowds {
		crowd, others, ok := t.findCrowd()
		if !ok {
			break
		}
		crowds = append(crowds, crowd)
		read := s.read
		others = s.fill(others, crowds)
		if !standsApart(crowd, others) {
			s.read = read
			break
		}
		t = newTable(slices.Insert(others[:min(len(others), sampleSize-1)], 0, crowd))
	}
	return t.thinned(t.nearCopyRadius())
}

// fill adds the next codes to a sample. It passes over the members of some
// crowds, and over codes with no contrast, which say nothing of their kind.
func (s *sampler) fill(things, crowds []thing) []thing {
	const patience = 2 * sampleSize // codes in a row that are passed over
	things = slices.Grow(things, min(sampleSize, s.count))
	for passed := 0; len(things) < sampleSizeFor(s.shape) && s.read < s.count && passed < patience; s.read++ {
		code := s.codeAt(s.read)
		s.asked = s.read + 1
		next := thing{point: newPoint(s.shape.Length, code.Pattern, code.Pattern), group: s.groupOf(code)}
		passed++
		if !next.blank && !slices.ContainsFunc(crowds, next.isCopyOf) {
			things = append(things, next)
			passed = 0
		}
	}
	return things
}

func (s *sampler) groupOf(code Code) int {
	if code.Group == "" {
		return s.read
	}
	if _, ok := s.groups[code.Group]; !ok {
		s.groups[code.Group] = s.read
	}
	return s.groups[code.Group]
}

func (t *thing) isCopyOf(other thing) bool {
	return 1-t.correlation(&other.point) <= float64(other.radius)
}

// table holds the correlation of every two things.
type table struct {
	things []thing
	cells  []float32 // a row for each thing
	// A thinned table has lost a share of copies, which lay within the radius of another thing.
	radius float32
	copies float64
}

func newTable(things []thing) table {
	t := table{things: things, cells: make([]float32, len(things)*len(things))}
	codes := newMatrix(things)
	for i := range things {
		row := t.row(i)[:i+1]
		codes.correlate(row, &things[i].point)
		for j, correlation := range row {
			t.cells[j*len(things)+i] = correlation
		}
	}
	return t
}

func (t *table) row(i int) []float32 { return t.cells[i*len(t.things):][:len(t.things)] }

// pairs yields the correlation of every two things of different groups. Each
// stretch of pairs is spread over all the things.
func (t *table) pairs(yield func(correlation float32) bool) {
	size := len(t.things)
	for step := 1; step < size; step++ {
		for i := step; i < size; i++ {
			if t.things[i].group != t.things[i-step].group && !yield(t.cells[i*size+i-step]) {
				return
			}
		}
	}
}

// apart returns the things that are left if each is dropped that lies within a
// radius of an earlier one that stays.
func (t *table) apart(radius float32) []int {
	kept := make([]int, 0, len(t.things))
	for i := range t.things {
		row := t.row(i)
		if !slices.ContainsFunc(kept, func(other int) bool { return row[other] >= 1-radius }) {
			kept = append(kept, i)
		}
	}
	return kept
}

// thinned returns the table of the things that lie apart, and gives them that radius.
func (t *table) thinned(radius float32) table {
	for i := range t.things {
		t.things[i].radius = max(t.things[i].radius, radius)
	}
	kept := t.apart(radius)
	if len(kept) == len(t.things) {
		return table{things: t.things, cells: t.cells, radius: radius}
	}
	thin := table{things: make([]thing, len(kept)), cells: make([]float32, len(kept)*len(kept)), radius: radius}
	thin.copies = 1 - float64(len(kept))/float64(len(t.things))
	for i, from := range kept {
		thin.things[i] = t.things[from]
		dst, src := thin.row(i), t.row(from)
		for j, other := range kept {
			dst[j] = src[other]
		}
	}
	return thin
}

// median sorts values, and returns the upper of the middle two if they are even.
func median(values []float32) float32 {
	slices.Sort(values)
	return values[len(values)/2]
}

// countUpTo counts the sorted values that are at most a limit.
func countUpTo(sorted []float32, limit float32) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i] > limit })
}
