package population

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

const (
	// sameCode is the distance up to which two codes differ by rounding alone.
	sameCode = 1e-6
	// Near-duplicates are within this share of the median distance, as the usual
	// radii of image hashes are, and this many deviations from it too.
	duplicateShare      = 0.25
	duplicateDeviations = 6
	// Variants of one thing span few dimensions, so a radius shellWidth times
	// as wide holds at most shellGrowth times as many pairs, and one more.
	shellWidth  = 1.5
	shellGrowth = 2.0
	shellSlack  = 1
	// summaryPairs are enough for a median and a spread.
	summaryPairs = 4_096
)

// distanceTable holds the distances between the members of a sample.
type distanceTable struct {
	members []int     // their numbers in the sample
	cells   []float32 // a row for each member
}

func newDistanceTable(s sample) distanceTable {
	size := s.size()
	t := distanceTable{members: make([]int, size), cells: make([]float32, size*size)}
	for i := range size {
		t.members[i] = i
		earlier := t.row(i)[:i]
		s.distances(earlier, i)
		for j, distance := range earlier {
			t.cells[j*size+i] = distance
		}
	}
	return t
}

func (t *distanceTable) row(i int) []float32 { return t.cells[i*len(t.members):][:len(t.members)] }

// apart returns the rows that are left if each is dropped that lies within a
// distance of an earlier one that stays.
func (t *distanceTable) apart(distance float64) []int {
	kept := make([]int, 0, len(t.members))
	within := float32(distance)
	for i := range t.members {
		row := t.row(i)
		if !slices.ContainsFunc(kept, func(other int) bool { return row[other] <= within }) {
			kept = append(kept, i)
		}
	}
	return kept
}

// thinned returns the table of the members that lie apart.
func (t distanceTable) thinned(distance float64) distanceTable {
	kept := t.apart(distance)
	if len(kept) == len(t.members) {
		return t
	}
	thin := distanceTable{members: make([]int, len(kept)), cells: make([]float32, len(kept)*len(kept))}
	for i, from := range kept {
		thin.members[i] = t.members[from]
		dst, src := thin.row(i), t.row(from)
		for j, other := range kept {
			dst[j] = src[other]
		}
	}
	return thin
}

// pairsWithin returns the distances of the pairs that lie within one, in order.
func (t *distanceTable) pairsWithin(distance float64) []float64 {
	var near []float64
	for i := range t.members {
		for _, d := range t.row(i)[:i] {
			if float64(d) <= distance {
				near = append(near, float64(d))
			}
		}
	}
	slices.Sort(near)
	return near
}

// trial sets c to the comparison of member i, as a probe, with the others.
func (t *distanceTable) trial(c *comparison, i int) {
	fromProbe := t.row(i)
	best := (i + 1) % len(fromProbe)
	least := fromProbe[best]
	for j, distance := range fromProbe {
		if distance < least && j != i {
			best = j
			least = distance
		}
	}
	const leastCorrelation = 1e-3 // for a code that is like no other
	c.correlation = max(1-float64(least), leastCorrelation)
	rivals := c.codes[:len(fromProbe)]
	for j, distance := range t.row(best) {
		rivals[j] = rival{distance: distance, visible: distance, margin: fromProbe[j] - least}
	}
	c.size = len(slices.Delete(rivals, i, i+1))
}

// pairSummary describes the bulk of the pairs, in a way that near-duplicates do not move.
type pairSummary struct {
	medianZ, spreadZ  float64 // of the Fisher z of their correlations
	medianDistance    float64
	duplicateDistance float64 // up to which two codes are near-duplicates
}

func summarise(t distanceTable, shape pattern.Shape) pairSummary {
	// Two pairs of fair codes outvote a lone pair of near-duplicates.
	fairSpread := 1 / math.Sqrt(float64(shape.Length))
	zs := append(make([]float64, 0, summaryPairs+len(t.members)), -fairSpread, fairSpread)
	for step := 1; step < len(t.members) && len(zs) < summaryPairs; step++ {
		for i := step; i < len(t.members); i++ {
			zs = append(zs, fisherZ(float64(t.row(i)[i-step])))
		}
	}
	s := pairSummary{medianZ: median(zs)}
	deviations := deviationsFrom(s.medianZ, zs)
	// The median deviation would move in steps for short binary codes, so this
	// takes the mean of the middle half, which is 0.693 of a normal curve's spread.
	s.spreadZ = stat.Mean(deviations[len(zs)/4:len(zs)-len(zs)/4], nil) / 0.693
	s.spreadZ = max(s.spreadZ, fairSpread)
	s.medianDistance = 1 - math.Tanh(s.medianZ)
	s.duplicateDistance = s.findDuplicateDistance(t)
	if shape.Kind == pattern.Binary && len(t.members) < fewCodes {
		s.duplicateDistance = duplicateShare // there is no bulk to stand out from
	}
	return s
}

// deviationsFrom returns how far each of some sorted values lies from a centre, in order.
func deviationsFrom(centre float64, sorted []float64) []float64 {
	deviations := make([]float64, len(sorted))
	// The furthest value is always at one end of those that are left.
	for i := range slices.Backward(deviations) {
		below, above := centre-sorted[0], sorted[i]-centre
		if below > above {
			deviations[i] = below
			sorted = sorted[1:]
		} else {
			deviations[i] = above
		}
	}
	return deviations
}

// findDuplicateDistance returns a distance that is small beside the median, far
// outside the bulk of the pairs, and not merely the thin end of that bulk.
func (s pairSummary) findDuplicateDistance(t distanceTable) float64 {
	outlying := 1 - math.Tanh(s.medianZ+duplicateDeviations*s.spreadZ)
	distance := min(duplicateShare*s.medianDistance, outlying)
	// Where near-duplicates are common, as in a video, looser ones are too.
	common := 1 - float64(len(t.apart(distance)))/float64(max(1, len(t.members)))
	distance = min(duplicateShare*min(1+2*common, 2)*s.medianDistance, outlying)

	near := t.pairsWithin(shellWidth * distance)
	within := func(distance float64) float64 {
		return float64(sort.Search(len(near), func(i int) bool { return near[i] > distance }))
	}
	for within(shellWidth*distance) > shellGrowth*within(distance)+shellSlack {
		distance *= 0.9
	}
	return max(distance, sameCode)
}

// fisherZ returns atanh(1 − distance), in which correlations are about normal.
func fisherZ(distance float64) float64 {
	return math.Log(max(2-distance, sameCode)/max(distance, sameCode)) / 2
}
