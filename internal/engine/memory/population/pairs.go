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
	members []int // their numbers in the sample
	stride  int
	cells   []float32
}

func newDistanceTable(shape pattern.Shape, codes []pattern.Probe) distanceTable {
	s := newSample(shape, codes)
	t := distanceTable{members: make([]int, len(codes)), stride: len(codes), cells: make([]float32, len(codes)*len(codes))}
	for i, code := range codes {
		t.members[i] = i
		earlier := t.cells[i*t.stride:][:i]
		s.distances(earlier, code)
		for j, distance := range earlier {
			t.cells[j*t.stride+i] = distance
		}
	}
	return t
}

func (t *distanceTable) at(i, j int) float32 { return t.cells[t.members[i]*t.stride+t.members[j]] }

// thinned drops each member that lies within a distance of an earlier one that stays.
func (t distanceTable) thinned(distance float64) distanceTable {
	var kept []int
	for _, member := range t.members {
		row := t.cells[member*t.stride:]
		if !slices.ContainsFunc(kept, func(other int) bool { return row[other] <= float32(distance) }) {
			kept = append(kept, member)
		}
	}
	t.members = kept
	return t
}

// pairsWithin returns the distances of the pairs that lie within one, in order.
func (t *distanceTable) pairsWithin(distance float64) []float64 {
	var near []float64
	for i := range t.members {
		for j := range i {
			if d := float64(t.at(i, j)); d <= distance {
				near = append(near, d)
			}
		}
	}
	slices.Sort(near)
	return near
}

// trial sets c to the comparison of member i, as a probe, with the others.
func (t *distanceTable) trial(c *comparison, i int) {
	best := (i + 1) % len(t.members)
	for j := range t.members {
		if j != i && t.at(i, j) < t.at(i, best) {
			best = j
		}
	}
	const leastCorrelation = 1e-3 // for a code that is like no other
	c.correlation = max(1-float64(t.at(i, best)), leastCorrelation)
	c.size = 0
	for j := range t.members {
		if j != i {
			c.codes[c.size] = rival{distance: t.at(best, j), visible: t.at(best, j), margin: t.at(i, j) - t.at(i, best)}
			c.size++
		}
	}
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
	zs := []float64{-fairSpread, fairSpread}
	for step := 1; step < len(t.members) && len(zs) < summaryPairs; step++ {
		for i := step; i < len(t.members); i++ {
			zs = append(zs, fisherZ(float64(t.at(i, i-step))))
		}
	}
	s := pairSummary{medianZ: median(zs)}
	for i, z := range zs {
		zs[i] = math.Abs(z - s.medianZ)
	}
	slices.Sort(zs)
	// The median deviation would move in steps for short binary codes, so this
	// takes the mean of the middle half, which is 0.693 of a normal curve's spread.
	s.spreadZ = stat.Mean(zs[len(zs)/4:len(zs)-len(zs)/4], nil) / 0.693
	s.spreadZ = max(s.spreadZ, fairSpread)
	s.medianDistance = 1 - math.Tanh(s.medianZ)
	s.duplicateDistance = s.findDuplicateDistance(t)
	if shape.Kind == pattern.Binary && len(t.members) < fewCodes {
		s.duplicateDistance = duplicateShare // there is no bulk to stand out from
	}
	return s
}

// findDuplicateDistance returns a distance that is small beside the median, far
// outside the bulk of the pairs, and not merely the thin end of that bulk.
func (s pairSummary) findDuplicateDistance(t distanceTable) float64 {
	outlying := 1 - math.Tanh(s.medianZ+duplicateDeviations*s.spreadZ)
	distance := min(duplicateShare*s.medianDistance, outlying)
	// Where near-duplicates are common, as in a video, looser ones are too.
	common := 1 - float64(len(t.thinned(distance).members))/float64(max(1, len(t.members)))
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
