package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/internal/testenv/corpus"
)

// truth is what an utterance really was.
type truth int

const (
	taughtWord truth = iota
	otherWord
	nearPhrase
	runningSpeech
)

// class is a kind of thing that is played to a size of vocabulary.
type class struct {
	truth truth
	words int
}

// observation is an utterance that a word has won.
type observation struct {
	class
	teachers teachers
	measures aligner.Measures
}

// encodedSpeaker is a speaker's takes, each as an example and as two clips.
type encodedSpeaker struct {
	name     string
	examples []*aligner.Example
	takes    [][][]aligner.Frame
	near     [][]aligner.Frame
}

type encodedSaying struct {
	text     string
	speakers []encodedSpeaker
}

// saidBy returns a speaker's takes, of which there may be none.
func (s encodedSaying) saidBy(name string) encodedSpeaker {
	for _, who := range s.speakers {
		if who.name == name {
			return who
		}
	}
	return encodedSpeaker{}
}

func encode(sayings []saying, around *surroundings) []encodedSaying {
	play := func(sound corpus.Sound) (clips [][]aligner.Frame) {
		for range 2 {
			clips = append(clips, speech.Frames(around.asClip(sound)))
		}
		return clips
	}
	encoded := make([]encodedSaying, len(sayings))
	for i, s := range sayings {
		encoded[i].text = s.text
		for _, who := range s.speakers {
			e := encodedSpeaker{name: who.name}
			for _, take := range who.takes {
				e.examples = append(e.examples, speech.NewExample("", speech.Frames(around.asExample(take))).Example)
				e.takes = append(e.takes, play(take))
			}
			for _, near := range who.near {
				e.near = append(e.near, play(near)...)
			}
			encoded[i].speakers = append(encoded[i].speakers, e)
		}
	}
	return encoded
}

// observer teaches vocabularies and gathers what they make of what they are played.
type observer struct {
	talk         [][]aligner.Frame
	random       *rand.Rand
	observations []observation
	tries        map[class]float64 // For running speech, these are hours.
}

// teachers says who teaches a vocabulary: the speaker own times, or a number of others once each.
type teachers struct{ own, others int }

var everyTeaching = []teachers{{own: 1}, {own: 2}, {own: 3}, {others: 3}, {others: 5}}

// examples returns those that teach a saying to be heard from a speaker, and the takes that are left to play.
func (o *observer) examples(
	s encodedSaying, who encodedSpeaker, t teachers,
) (examples []*aligner.Example, left [][][]aligner.Frame) {
	if t.own > 0 {
		if len(who.takes) <= t.own {
			return nil, nil
		}
		return who.examples[:t.own], who.takes[t.own:]
	}
	for _, i := range o.random.Perm(len(s.speakers)) {
		if other := s.speakers[i]; other.name != who.name && len(examples) < t.others {
			examples = append(examples, other.examples[o.random.IntN(len(other.examples))])
		}
	}
	return examples, who.takes[:1]
}

// observe teaches a group's sayings in vocabularies of the given size, for every
// speaker and by every teaching.
func (o *observer) observe(group []encodedSaying, words int) {
	for taught := range slices.Chunk(group, words) {
		for _, who := range taught[0].speakers {
			for _, t := range everyTeaching {
				o.try(group, taught, who.name, t)
			}
		}
	}
}

// try teaches some sayings of a group. It plays them, what is near them, the rest of the group and some talk.
func (o *observer) try(group, taught []encodedSaying, speaker string, t teachers) {
	vocabulary := map[string][]*aligner.Example{}
	left := map[string][][][]aligner.Frame{}
	for _, s := range taught {
		vocabulary[s.text], left[s.text] = o.examples(s, s.saidBy(speaker), t)
		if vocabulary[s.text] == nil {
			return
		}
	}
	model := aligner.NewModel(speech.Tuning, vocabulary, nil)
	words := len(taught)
	for _, s := range group {
		who := s.saidBy(speaker)
		holds := func(other encodedSaying) bool { return contains(s.text, other.text) }
		switch {
		case vocabulary[s.text] != nil:
			o.play(model, class{taughtWord, words}, t, s.text, left[s.text][0])
			o.play(model, class{nearPhrase, words}, t, "", who.near)
		case who.takes != nil && !slices.ContainsFunc(taught, holds):
			o.play(model, class{otherWord, words}, t, "", who.takes[0][:1])
		}
	}
	talk := o.talk[o.random.IntN(len(o.talk))]
	o.tries[class{runningSpeech, words}] += secondsOf(talk) / 3600
	for _, u := range model.Measure(talk, true) {
		o.observations = append(o.observations, observation{class{runningSpeech, words}, t, u.Measures})
	}
}

// play notes the strongest utterance in the middle of each clip. If a word was said, another does not count.
func (o *observer) play(model *aligner.Model, c class, t teachers, said string, clips [][]aligner.Frame) {
	for _, clip := range clips {
		o.tries[c]++
		var best aligner.Utterance
		for _, u := range model.Measure(clip, false) {
			middle := (u.Start + u.End) / 2
			if middle > padSeconds && middle < secondsOf(clip)-padSeconds && u.Evidence > best.Evidence {
				best = u
			}
		}
		if best.Evidence > 0 && (said == "" || said == best.Word) {
			o.observations = append(o.observations, observation{c, t, best.Measures})
		}
	}
}

func secondsOf(frames []aligner.Frame) float64 { return float64(len(frames)) * speech.Tuning.Step }

// contains reports whether a text holds a phrase as whole words.
func contains(text, phrase string) bool { return strings.Contains(" "+text+" ", " "+phrase+" ") }
