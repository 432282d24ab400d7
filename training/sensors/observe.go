package main

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/sensor"
	"github.com/engram/engram/internal/testenv/sensors"
	"github.com/engram/engram/training/internal/regression"
)

// asked bounds the clips of taught words, and of others, that one vocabulary is asked about.
const asked = 24

// streamed names the sources whose words can be set between rests. A held pose or a shake has no ends.
var streamed = []string{"phone", "wand", "movements"}

// class is a kind of clip that is played to a kind of vocabulary.
type class struct {
	source string
	taught bool // whether the clip is of a taught word
	alone  bool // whether the vocabulary has one word
}

// observations are the utterances that words have won.
type observations struct {
	measures map[class][]aligner.Measures
	tries    map[class]float64
}

// observe teaches many vocabularies from each source, with each of some numbers of examples a word.
func observe(sources []source, examples []int, random *rand.Rand) *observations {
	const sessions = 48 // of each size and source
	o := &observations{measures: map[class][]aligner.Measures{}, tries: map[class]float64{}}
	for _, s := range sources {
		for i := range sessions {
			set := s.sets[i%len(s.sets)]
			for _, words := range []int{1, 1, min(2+random.IntN(3), len(set.Words)), len(set.Words) / 2} {
				drawn := set.Shuffled(random)
				if random.IntN(2) == 0 {
					// Examples are often recorded one after another, and are then more alike than later takes are.
					drawn = set.ShuffledWords(random)
				}
				o.try(s, drawn.Session(words, examples[random.IntN(len(examples))]), random)
			}
		}
	}
	return o
}

func (o *observations) try(from source, s sensors.Session, random *rand.Rand) {
	byWord := map[string][]sensor.Clip{}
	var words []string
	for _, take := range s.Teach {
		if c := clipOf(s.Sensor, take); !c.Empty() {
			byWord[take.Word] = append(byWord[take.Word], c)
			words = slices.Compact(append(words, take.Word))
		}
	}
	var basis [][]sensor.Clip
	for _, word := range words {
		basis = append(basis, byWord[word][:min(len(byWord[word]), sensor.CalibrationExamples)])
	}
	frontEnd := sensor.Calibrate(basis)
	examples := map[string][]*aligner.Example{}
	for word, clips := range byWord {
		for _, c := range clips {
			examples[word] = append(examples[word], frontEnd.Example("", c))
		}
	}
	model := aligner.NewModel(frontEnd.Tuning, examples, nil)
	hear := func(take sensors.Take, stream bool) []aligner.Utterance {
		return model.Measure(frontEnd.Frames(clipOf(s.Sensor, take)), stream)
	}

	s.Test, s.Untaught = sample(s.Test, random), sample(s.Untaught, random)
	taught, untaught := class{from.name, true, len(words) == 1}, class{from.name, false, len(words) == 1}
	for _, take := range s.Test {
		o.note(taught, take.Word, hear(take, false))
	}
	for _, take := range s.Untaught {
		o.note(untaught, "", hear(take, false))
	}
	if !slices.Contains(streamed, from.name) || s.Rate == 0 {
		return
	}
	// In a stream a word has other movement round it, which may itself be taken for a word.
	s.Test = s.Test[:min(len(s.Test), asked/4)]
	stream, planted := s.Stream(random)
	utterances := hear(stream, true)
	for _, p := range planted {
		o.note(taught, p.Word, slices.DeleteFunc(slices.Clone(utterances), func(u aligner.Utterance) bool {
			return !u.Overlaps(p.Span)
		}))
	}
	o.tries[untaught] += float64(len(planted))
	for _, u := range utterances {
		explains := func(p hypothesis.Hypothesis) bool { return p.Word == u.Word && u.Overlaps(p.Span) }
		if !slices.ContainsFunc(planted, explains) {
			o.measures[untaught] = append(o.measures[untaught], u.Measures)
		}
	}
}

// note counts a try. If a word was said, its strongest utterance is kept, and otherwise all are.
func (o *observations) note(c class, said string, utterances []aligner.Utterance) {
	o.tries[c]++
	if c.taught && len(utterances) > 0 {
		byEvidence := func(a, b aligner.Utterance) int { return cmp.Compare(a.Evidence, b.Evidence) }
		best := slices.MaxFunc(utterances, byEvidence)
		if best.Word == said {
			o.measures[c] = append(o.measures[c], best.Measures)
		}
		return
	}
	for _, u := range utterances {
		o.measures[c] = append(o.measures[c], u.Measures)
	}
}

func sample(takes []sensors.Take, random *rand.Rand) []sensors.Take {
	random.Shuffle(len(takes), func(i, j int) { takes[i], takes[j] = takes[j], takes[i] })
	return takes[:min(len(takes), asked)]
}

func clipOf(s sensors.Sensor, take sensors.Take) sensor.Clip {
	if s.Rate > 0 {
		return sensor.NewSamples(slices.Concat(take.Rows...), s.Channels, s.Rate)
	}
	return sensor.NewEvents(take.Events, s.Channels, sensor.DefaultResolution)
}

// appendSamples appends the utterances of a class, which have a weight among them.
func (o *observations) appendSamples(samples []regression.Sample, c class, weight float64) []regression.Sample {
	for i := range o.measures[c] {
		s := regression.Sample{Measures: &o.measures[c][i], Weight: weight / o.tries[c]}
		if c.taught {
			s.Wanted = 1
		}
		samples = append(samples, s)
	}
	return samples
}

// accepted returns the share of a class's tries that a verdict accepts.
func (o *observations) accepted(v aligner.Verdict, c class) (share float64) {
	for i := range o.measures[c] {
		if v.LogOdds(&o.measures[c][i]) >= 0 {
			share += 1 / o.tries[c]
		}
	}
	return share
}
