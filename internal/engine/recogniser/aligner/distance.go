package aligner

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	// farthest is the distance of a word that is nothing like an utterance.
	farthest = 1
	// An utterance copies an example if it comes within copyDistance of it with no warping.
	// Pauses count there by restWeight.
	copyDistance, restWeight = 0.008, 0.2
	// nearbyExamples bounds the examples of a word that an utterance is compared with one by one.
	nearbyExamples = 8
	// spreadExamples bounds those that are compared with each other.
	spreadExamples = 4
	// vocabularyPairs is how many of those pairs the spread of the whole vocabulary counts as.
	vocabularyPairs = 4
)

// distance returns how far some frames are from a template, along their best path.
func (t *template) distance(frames []Frame) float64 {
	path := align(t, frames)
	if path == nil {
		return farthest
	}
	similarity := meanSimilarity(compare(t, frames, path), anySimilarity)
	tuning := &t.tuning.Distance
	return tuning.Floor + float64(1-similarity) + tuning.Stiffness*t.unsteadiness(frames, path)
}

// unsteadiness returns the mean square of how far a path strays from the steady
// tempo that suits it best, in lengths of the word. Pauses do not count, since a path may cross them anyhow.
func (t *template) unsteadiness(frames []Frame, path []pair) float64 {
	columns := make([]float64, 3*len(path))
	taught, heard, weights := columns[:len(path)], columns[len(path):2*len(path)], columns[2*len(path):]
	for i, p := range path {
		taught[i] = float64(p.state) / float64(len(t.states))
		heard[i] = float64(p.frame) / float64(len(frames))
		weights[i] = float64(t.states[p.state].activity*frames[p.frame].Views[t.view].Activity) + 1e-6
	}
	correlation := stat.Correlation(taught, heard, weights)
	if math.IsNaN(correlation) {
		return 0
	}
	// No path keeps to a line more closely than whole frames allow.
	rounding := 0.25 / float64(len(frames)*len(frames))
	return max(0, stat.PopVariance(heard, weights)*(1-correlation*correlation)-rounding)
}

// wordDistance returns the geometric mean of the distances to a template and to the nearest
// of its examples. The first is the steadier, and the second allows for the ways in which they differ.
func (t *template) wordDistance(frames []Frame) float64 {
	toMean := t.distance(frames)
	if len(t.members) == 1 {
		return toMean
	}
	nearest := math.Inf(1)
	for _, e := range t.members[:min(len(t.members), nearbyExamples)] {
		nearest = min(nearest, e.alone().distance(frames))
	}
	return math.Sqrt(toMean * nearest)
}

// copied returns the one among some contenders that has an example which the utterance copies, if any does.
func copied(contenders []ending, frames []Frame, base int) (original ending, found bool) {
	least := float32(copyDistance)
	for _, c := range contenders {
		for _, e := range c.originals {
			// The search may have placed either end a little differently.
			slack := max(len(e.Frames)-(c.last-c.first), 0) + holdFrames
			around := frames[max(c.first-base-slack, 0):min(c.last-base+slack, len(frames))]
			if distance := e.alone().rigidDistance(around); distance < least {
				least, original, found = distance, c, true
			}
		}
	}
	return original, found
}

// rigidDistance returns the least mean distance from a template to any run of as many frames, with no warping.
func (t *template) rigidDistance(frames []Frame) float32 {
	if len(frames) < len(t.states) {
		return farthest
	}
	sums := make([]float32, len(frames)-len(t.states)+1) // by the run's first frame
	t.eachFit(frames, func(i int, fits []float32) {
		for first := max(0, i-len(fits)+1); first <= min(i, len(sums)-1); first++ {
			sums[first] -= fits[i-first] * (t.states[i-first].activity + restWeight)
		}
	})
	return slices.Min(sums) / (float32(t.activity()) + restWeight*float32(len(t.states)))
}

// eachFit calls use with the place of each frame, and its fit to every state.
func (t *template) eachFit(frames []Frame, use func(place int, fits []float32)) {
	tile := t.newTile()
	for place := range frames {
		if place%simd.TileInputs == 0 {
			t.fit(tile, frames[place:min(place+simd.TileInputs, len(frames))])
		}
		use(place, tile.Row(place % simd.TileInputs)[firstCell:][:len(t.states)])
	}
}

// Distance returns how far another example is from this one. Neither may be empty.
func (e *Example) Distance(other *Example) float64 { return e.alone().distance(other.Frames) }

// Pairs calls use with the place in each of two examples of every pair of frames that their best path brings together.
func (e *Example) Pairs(other *Example, use func(own, others int)) {
	for _, p := range align(e.alone(), other.Frames) {
		use(p.state, p.frame)
	}
}

// spreadOf returns the usual distance between two examples of a word. A few examples
// say little, so it is drawn towards that of the whole vocabulary. It is 0 if neither is known.
func (t *Tuning) spreadOf(examples []*Example) float64 {
	if t.Distance.Spread == 0 {
		return 0
	}
	distances := slices.Repeat([]float64{t.Distance.Spread}, vocabularyPairs)
	for i, e := range examples[:min(len(examples), spreadExamples)] {
		for _, other := range examples[:i] {
			distances = append(distances, e.Distance(other))
		}
	}
	return stat.GeometricMean(distances, nil)
}

// nearestWord chooses among words that explain an utterance, the leader first, by their distances
// from it. It returns those in order. A word that is no contender is the farthest.
func nearestWord(contenders []ending, frames []Frame, base int) (winner ending, sorted [mostContenders]float64) {
	leader := contenders[0]
	whole := activityOf(frames[leader.first-base:leader.last-base]) + 1e-6
	distances := sorted[:len(contenders)]
	for i, c := range contenders {
		// What the leader explains and this word does not is as far from it as the filler is.
		first, last := max(c.first, leader.first), min(c.last, leader.last)
		unexplained := max(0, 1-activityOf(frames[first-base:last-base])/whole)
		distances[i] = c.wordDistance(frames[c.first-base:c.last-base]) + unexplained*float64(c.tuning.Reward)
	}
	winner = contenders[slices.Index(distances, slices.Min(distances))]
	slices.Sort(distances)
	for i := 1; i < len(sorted); i++ {
		sorted[i] = min(cmp.Or(sorted[i], farthest), farthest)
	}
	return winner, sorted
}

func activityOf(frames []Frame) (sum float64) {
	for i := range frames {
		sum += float64(frames[i].Views[Main].Activity)
	}
	return sum
}

// varietyOf returns about how many different things a template's states are, from 1 for a rhythm of
// like knocks. The fewer they are, the more easily warping makes something else fit them.
func varietyOf(t *template, frames []Frame) float64 {
	var pairs, alike float64
	t.eachFit(frames, func(i int, fits []float32) {
		for j, s := range t.states {
			weight := float64(s.activity*frames[i].Views[t.view].Activity) + 1e-6
			similarity := float64(fits[j]/s.weight + t.tuning.Filler)
			pairs += weight
			alike += weight * similarity * similarity
		}
	})
	// A verdict knows nothing beyond these bounds.
	const least, most = 1.5, 12
	return min(max(pairs/(alike+1e-9), least), most)
}
