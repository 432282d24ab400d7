package trial

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/testenv/corpus"
)

// nearPhrases each have a phrase that is taught, then two that differ by a word or a syllable, and then its halves.
var nearPhrases = [][5]string{
	{"turn on the lights", "turn off the lights", "turn on the radio", "turn on", "the lights"},
	{"hey jarvis", "hey harvest", "hey travis", "hey", "jarvis"},
	{"open the front door", "open the back door", "close the front door", "open the", "front door"},
	{"volume up", "volume down", "warm it up", "volume", "up"},
	{"play some music", "play some movies", "pause the music", "play some", "music"},
	{"okay computer", "okay commuter", "okay conductor", "okay", "computer"},
	{"lock the garage", "unblock the garage", "lock the carriage", "lock the", "garage"},
	{"start the timer", "stop the timer", "start the dryer", "start the", "timer"},
}

var nearVoices = []string{"en-us", "en-gb+f3", "en-us+m3", "en-gb-x-rp+m7", "en-us+f2", "en-gb-scotland+f4"}

// The labels of clips that hold something near to the taught phrase.
const (
	nearLabel = "near"
	halfLabel = "half"
)

// prepareNear teaches one phrase at a time, by one synthetic voice and by five
// others. It also cuts real wake phrases in half.
func prepareNear(ctx context.Context) (Trial, error) {
	random := rand.New(rand.NewPCG(2, 0))
	var own, others []round
	for _, texts := range nearPhrases {
		labels := []string{texts[0], texts[0], texts[0], texts[0], nearLabel, nearLabel, halfLabel, halfLabel}
		takes := make([][]Example, len(nearVoices))
		for v, name := range nearVoices {
			for i, text := range slices.Concat(labels[:3], texts[:]) {
				sound, err := corpus.Voice{Program: "espeak-ng", Name: name}.Say(ctx, text, random)
				if err != nil {
					return nil, err
				}
				takes[v] = append(takes[v], Example{labels[i], slices.Concat(corpus.Silence(0.2), sound)})
			}
		}
		for v := range takes {
			own = append(own, round{teach: takes[v][:3], test: takes[v][3:]})
			strangers := round{test: takes[v][3:]}
			for _, teacher := range slices.Concat(takes[:v], takes[v+1:]) {
				strangers.teach = append(strangers.teach, teacher[0])
			}
			others = append(others, strangers)
		}
	}
	halves, err := halvedWakePhrases()
	gates := []gate{
		{"A phrase × 3 in one synthetic voice", own},
		{"A phrase by five other synthetic voices", others},
		{"Wake phrases", halves},
	}
	return func(ctx context.Context, s Subject) (figures []Figure, _ error) {
		for _, g := range gates {
			counts := []Figure{
				{Name: g.name + ": missed"},
				{Name: g.name + ": near phrases accepted"},
				{Name: g.name + ": halves accepted"},
			}
			err := ask(ctx, s, g.rounds, func(a answer) error {
				counts[slices.Index([]string{nearLabel, halfLabel}, a.Word)+1].count(a.matched != a.taught)
				return nil
			})
			if err != nil {
				return nil, err
			}
			figures = append(figures, slices.DeleteFunc(counts, func(f Figure) bool { return f.Of == 0 })...)
		}
		return figures, nil
	}, err
}

func halvedWakePhrases() (rounds []round, _ error) {
	for _, phrase := range WakePhrases {
		recordings, err := corpus.ReadAll("wakewords/" + phrase + "/*")
		if err != nil {
			return nil, err
		}
		var r round
		for _, recording := range recordings[:WakeExamples] {
			r.teach = append(r.teach, Example{phrase, recording})
		}
		for _, recording := range recordings[WakeExamples:] {
			sound, start, end := WithPauses(recording, 0.3)
			middle := (start + end) / 2
			firstHalf := slices.Concat(sound[:middle], sound[end:])
			secondHalf := slices.Concat(sound[:start], sound[middle:])
			r.test = append(r.test, Example{halfLabel, firstHalf}, Example{halfLabel, secondHalf})
		}
		rounds = append(rounds, r)
	}
	return rounds, nil
}
