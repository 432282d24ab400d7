package verdict

import "slices"

// Near copies are codes that lie far closer than the rest, with a gap between.
// Without the gap they are only the closest of their kind, and a stranger could
// be as close. The gap is a shell this many times as wide as the radius.
const shellWidth = 1.5

const (
	// copyShare is the radius of near copies as a share of the median distance.
	// The usual radii of image hashes are about this.
	copyShare = 0.25
	// medianPairs are enough for a median.
	medianPairs = 1_024
	// leastRadius lies above the rounding of a correlation.
	leastRadius = 10 * rounding
)

// nearCopyRadius returns the distance up to which two codes are one thing.
func (t *table) nearCopyRadius() float32 {
	// Two pairs of unrelated codes outvote a lone pair of near copies.
	distances := append(make([]float32, 0, medianPairs), 1, 1)
	for correlation := range t.pairs {
		if distances = append(distances, 1-correlation); len(distances) == medianPairs {
			break
		}
	}
	radius := copyShare * median(distances)
	// Where near copies are common, as in a video, looser ones are too.
	common := 1 - float32(len(t.apart(radius)))/float32(max(1, len(t.things)))
	radius *= min(1+2*common, 2)

	near := distances[:0]
	for correlation := range t.pairs {
		if 1-correlation <= shellWidth*radius {
			near = append(near, 1-correlation)
		}
	}
	slices.Sort(near)
	for radius > leastRadius && countUpTo(near, shellWidth*radius) > 2*countUpTo(near, radius)+1 {
		radius *= 0.9
	}
	return max(radius, leastRadius)
}

// A crowd is one thing with so many near copies that they would fill the sample,
// and pass for the whole kind.
const (
	// A crowd has leastCrowd members, and one in mostCrowds of the sample.
	mostCrowds = 8
	leastCrowd = 8
	// crowdCore is the distance within which a crowd's centre has the most neighbours.
	crowdCore = 0.25
	// A crowd's radius is crowdWidth times the median distance of those neighbours.
	crowdWidth     = 3
	greatestRadius = 0.45
)

// findCrowd returns the centre of the densest part of the sample and the things
// outside it, if that part is large and has a gap round it.
func (t *table) findCrowd() (crowd thing, others []thing, ok bool) {
	centre, most := 0, float32(0)
	for i := range t.things {
		var density float32
		for _, correlation := range t.row(i) {
			if correlation > 1-crowdCore {
				density += correlation - (1 - crowdCore)
			}
		}
		if density > most {
			centre, most = i, density
		}
	}
	distances := make([]float32, len(t.things))
	for i, correlation := range t.row(centre) {
		distances[i] = 1 - correlation
	}
	slices.Sort(distances)
	core := countUpTo(distances, crowdCore)
	if core < max(leastCrowd, len(t.things)/mostCrowds) {
		return thing{}, nil, false
	}
	crowd = t.things[centre]
	crowd.radius = min(crowdWidth*distances[core/2], greatestRadius)
	for i, correlation := range t.row(centre) {
		if 1-correlation > crowd.radius {
			others = append(others, t.things[i])
		}
	}
	members := len(t.things) - len(others)
	inShell := countUpTo(distances, shellWidth*crowd.radius) - members
	return crowd, others, inShell <= members/4
}

// standsApart reports whether enough other things are unlike a crowd. If not,
// the crowd is the kind, as it is for embeddings that all point much the same way.
func standsApart(crowd thing, others []thing) bool {
	distances := make([]float32, len(others))
	for i := range others {
		distances[i] = float32(1 - crowd.correlation(&others[i].point))
	}
	return len(others) >= leastCrowd && median(distances) >= max(2*crowdCore, 2*crowd.radius)
}
