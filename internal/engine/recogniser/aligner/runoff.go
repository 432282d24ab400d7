package aligner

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
func runOff(contenders []ending, frames []Frame, base int) ending {
	first, last := contenders[0].first, contenders[0].last
	for _, c := range contenders {
		first = min(first, c.first)
		last = max(last, c.last)
	}
	tuning := &contenders[0].tuning.Detail
	heard := contenders[0].tuning.newProbe(frames[first-base : last-base])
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
func (t *Tuning) newProbe(frames []Frame) *template {
	// These bound the change in the cosine between the frames on either side.
	const (
		leastChange = 0.02
		mostChange  = 0.3
	)
	vectors := simd.NewRows(len(frames), t.VectorLength())
	for i := range frames {
		frames[i].Views[Main].addTo(vectors.Row(i), 1)
	}
	weights := make([]float32, len(frames))
	var total float32
	for i := range frames {
		before, after := vectors.Row(max(i-1, 0))[:t.Dimensions], vectors.Row(min(i+1, len(frames)-1))[:t.Dimensions]
		change := 1 - simd.Dot(before, after)/(Norm(before)*Norm(after)+1e-6)
		weights[i] = float32(math.Pow(float64(leastChange+min(change, mostChange)), t.Detail.Change))
		total += weights[i]
	}
	probe := newTemplate(t, "", Main, len(frames), t.VectorLength())
	for i := range frames {
		v := vectors.Row(i)
		Scale(v[:t.searched()], 1-t.Detail.Share)
		Scale(t.DetailsOf(v), t.Detail.Share)
		probe.setVector(i, v, weights[i]*float32(len(frames))/total)
	}
	return probe
}

// Resemblance returns how much better than the filler some frames fit others, in detail.
func (t *Tuning) Resemblance(a, b []Frame) float32 { return meanFit(t.newProbe(a), b) }

// nearness returns the mean fit of the examples that are nearest to the template.
func (t *template) nearness(examples []*Example) float32 {
	fits := make([]float32, min(len(examples), runOffExamples))
	for i := range fits {
		fits[i] = meanFit(t, examples[i].Frames)
	}
	slices.Sort(fits)
	nearest := fits[max(0, len(fits)-nearestCount):]
	var sum float32
	for _, fit := range nearest {
		sum += fit
	}
	return sum / float32(len(nearest))
}
