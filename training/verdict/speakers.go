package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/engram/engram/internal/testenv/corpus"
)

// saying is a text, as each of some speakers says it.
type saying struct {
	text     string
	speakers []speaker
}

// speaker is one voice's takes of a text. A real person's have nothing near them.
type speaker struct {
	name  string
	takes []corpus.Sound
	near  []corpus.Sound // of texts that differ by a word or a syllable, or are half of it
}

const (
	syntheticTexts    = 100
	syntheticSpeakers = 6 // of each text
	syntheticTakes    = 4
	// textsInAGroup share their speakers, so that they can make a vocabulary.
	textsInAGroup = 20
)

var voices = []corpus.Voice{
	{Program: "flite", Name: "kal16"},
	{Program: "flite", Name: "awb"},
	{Program: "flite", Name: "rms"},
	{Program: "flite", Name: "slt"},
	{Program: "espeak-ng", Name: "en-029+m2"},
	{Program: "espeak-ng", Name: "en-gb-x-gbclan+f1"},
	{Program: "espeak-ng", Name: "en-us-nyc+m4"},
	{Program: "espeak-ng", Name: "en-gb-x-gbcwmd+f5"},
}

// realSayings returns the held-out recordings of the training corpus's three isolated words.
func realSayings(utterances []utterance) (sayings []saying) {
	for _, u := range utterances {
		if u.corpus != "speechcommands" {
			continue
		}
		i := slices.IndexFunc(sayings, func(s saying) bool { return s.text == u.text })
		if i < 0 {
			i = len(sayings)
			sayings = append(sayings, saying{text: u.text})
		}
		speakers := &sayings[i].speakers
		if len(*speakers) == 0 || (*speakers)[len(*speakers)-1].name != u.speaker {
			*speakers = append(*speakers, speaker{name: u.speaker})
		}
		last := &(*speakers)[len(*speakers)-1]
		last.takes = append(last.takes, u.sound.Levelled())
	}
	return sayings
}

// syntheticSayings has voices say runs of one to four words from the English transcripts.
func syntheticSayings(ctx context.Context, utterances []utterance, random *rand.Rand) (sayings []saying, _ error) {
	var words []string
	for _, u := range utterances {
		if u.corpus == "speechocean762" {
			words = append(words, strings.Fields(u.text)...)
		}
	}
	var group []int
	for len(sayings) < syntheticTexts {
		count := []int{1, 1, 2, 2, 3, 4}[random.IntN(6)]
		text := words[random.IntN(len(words)-count):][:count]
		s := saying{text: strings.Join(text, " ")}
		if len(s.text) < 3 || slices.ContainsFunc(sayings, func(other saying) bool { return other.text == s.text }) {
			continue
		}
		if len(sayings)%textsInAGroup == 0 {
			group = random.Perm(len(voices))[:syntheticSpeakers]
		}
		for _, v := range group {
			takes, takesErr := say(ctx, voices[v], slices.Repeat([]string{s.text}, syntheticTakes), random)
			near, nearErr := say(ctx, voices[v], nearTexts(text, words, random), random)
			if err := errors.Join(takesErr, nearErr); err != nil {
				return nil, err
			}
			s.speakers = append(s.speakers, speaker{voices[v].Name, takes, near})
		}
		sayings = append(sayings, s)
	}
	return sayings, nil
}

// rhyme is the vowels of a written syllable and the consonants that follow them.
var rhyme = regexp.MustCompile("[aeiou]+[^aeiou ]+")

var otherRhymes = strings.Fields("ash eev ip ock oom urt all ite and oss")

// nearTexts returns a phrase with one syllable changed, and with one word changed or else half of it left out.
func nearTexts(text, words []string, random *rand.Rand) []string {
	phrase := strings.Join(text, " ")
	rhymes := rhyme.FindAllStringIndex(phrase, -1)
	if len(text) == 1 || len(rhymes) < 2 {
		return nil
	}
	span := rhymes[random.IntN(len(rhymes))]
	other := phrase
	for other == phrase || other[span[0]] == phrase[span[0]] {
		other = phrase[:span[0]] + otherRhymes[random.IntN(len(otherRhymes))] + phrase[span[1]:]
	}
	changed := slices.Clone(text)
	at := random.IntN(len(text))
	switch random.IntN(4) {
	case 0:
		changed = text[:len(text)/2]
	case 1:
		changed = text[(len(text)+1)/2:]
	default:
		for changed[at] == text[at] || len(changed[at]) < len(text[at])-1 || len(changed[at]) > len(text[at])+2 {
			changed[at] = words[random.IntN(len(words))]
		}
	}
	return []string{other, strings.Join(changed, " ")}
}

func say(ctx context.Context, voice corpus.Voice, texts []string, random *rand.Rand) (sounds []corpus.Sound, _ error) {
	for _, text := range texts {
		sound, err := voice.Say(ctx, text, random)
		if err != nil {
			return nil, err
		}
		sounds = append(sounds, sound)
	}
	return sounds, nil
}
