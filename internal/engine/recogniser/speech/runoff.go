package speech

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	mostContenders = 4
	// A word in a run-off is compared by at most runOffExamples of its examples, of which the nearest few count.
	runOffExamples = 16
	nearestCount   = 3
)

// runOff chooses among words whose templates explain an utterance about equally
// well, strongest first. It compares the utterance with their examples one by one,
// in detail, which is too slow and too easily upset by a room to do for the search.
func runOff(contenders []ending, frames []frame, base int) ending {
	first, last := contenders[0].first, contenders[0].last
	for _, c := range contenders {
		first = min(first, c.first)
		last = max(last, c.last)
	}
	heard := newProbe(frames[first-base : last-base])
	averaging := tuning.SearchWeight * (1 - tuning.LoneDiscount/float32(len(contenders[0].members)))
	winner := contenders[0]
	best := float32(unreached)
	for _, c := range contenders {
		merit := heard.nearness(c.members) + averaging*c.evidence/float32(last-first)
		if c.word == "" {
			merit += tuning.CounterExampleBonus
		}
		if merit > best {
			winner = c
			best = merit
		}
	}
	return winner
}

// newProbe returns a template that is some frames as they are, detail and all.
// A frame in which the sound changes weighs more, so that a long vowel does not drown the consonants.
func newProbe(frames []frame) *template {
	// These bound the change in the cosine between the frames on either side.
	const (
		leastChange = 0.02
		mostChange  = 0.3
	)
	vectors := make([]vector, len(frames))
	for i := range frames {
		frames[i][spoken].addTo(vectors[i][:], 1)
	}
	weights := make([]float32, len(frames))
	var total float32
	for i := range vectors {
		before, after := vectors[max(i-1, 0)].sound(), vectors[min(i+1, len(vectors)-1)].sound()
		change := 1 - simd.Dot(before, after)/(length(before)*length(after)+1e-6)
		weights[i] = float32(math.Pow(float64(leastChange+min(change, mostChange)), tuning.Change))
		total += weights[i]
	}
	t := newTemplate("", spoken, len(frames), vectorLength)
	for i, v := range vectors {
		scale(v[:firstDetail], 1-tuning.Detail)
		scale(v[firstDetail:], tuning.Detail)
		t.setVector(i, v[:], weights[i]*float32(len(frames))/total)
	}
	return t
}

// nearness returns the mean fit of the examples that are nearest to the template.
func (t *template) nearness(examples []*Example) float32 {
	fits := make([]float32, min(len(examples), runOffExamples))
	for i := range fits {
		fits[i] = meanFit(t, examples[i].frames)
	}
	slices.Sort(fits)
	nearest := fits[max(0, len(fits)-nearestCount):]
	var sum float32
	for _, fit := range nearest {
		sum += fit
	}
	return sum / float32(len(nearest))
}
