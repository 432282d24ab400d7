package trial

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/testenv/corpus"
)

// WakePhrases are the folders of the wake phrases.
var WakePhrases = []string{"alexa", "computer", "smart-mirror"}

const (
	// WakeExamples is the number of recordings, each by another person, that teach a wake phrase.
	WakeExamples = 5
	// wakeChoices is the number of runs of examples that are tried in turn.
	wakeChoices = 4
)

// surroundings are what a wake phrase is heard among.
type surroundings struct {
	speech, noise, rooms []corpus.Sound
	random               *rand.Rand
}

func (s surroundings) pick(sounds []corpus.Sound) corpus.Sound {
	return sounds[s.random.IntN(len(sounds))]
}

// condition changes a recording whose word lies between two samples.
type condition struct {
	name   string
	change func(s surroundings, sound corpus.Sound, start, end int) corpus.Sound
	effect []string // of sox, on the whole scene
}

func unchanged(_ surroundings, sound corpus.Sound, _, _ int) corpus.Sound { return sound }

var conditions = []condition{
	{name: "in quiet", change: unchanged},
	{name: "in measured rooms", change: func(s surroundings, sound corpus.Sound, _, _ int) corpus.Sound {
		return sound.In(s.pick(s.rooms))
	}},
	{name: "5 semitones higher", change: unchanged, effect: []string{"pitch", "500"}},
	{name: "in noise at 5 dB", change: func(s surroundings, sound corpus.Sound, _, _ int) corpus.Sound {
		return sound.Over(s.pick(s.noise), 5, s.random)
	}},
	{name: "in talk at 5 dB", change: func(s surroundings, sound corpus.Sound, _, _ int) corpus.Sound {
		return sound.Over(s.pick(s.speech), 5, s.random)
	}},
	{name: "with no pause round them", change: func(s surroundings, sound corpus.Sound, start, end int) corpus.Sound {
		talk := make(corpus.Sound, len(sound)).Over(s.pick(s.speech), 0, s.random)
		return slices.Concat(talk[:start], sound[start:end], talk[end:])
	}},
	{
		name: "20 dB down, with a DC offset of 0.1",
		change: func(_ surroundings, sound corpus.Sound, _, _ int) corpus.Sound {
			return sound.Map(func(x float32) float32 { return x/10 + 0.1 })
		},
	},
	{name: "with 30 dB of clipping", change: func(_ surroundings, sound corpus.Sound, _, _ int) corpus.Sound {
		return sound.Clipped(30)
	}},
	{name: "made into a whisper", change: func(s surroundings, sound corpus.Sound, _, _ int) corpus.Sound {
		return sound.Whispered(s.random)
	}},
}

func (c condition) scene(ctx context.Context, s surroundings, recordings []corpus.Sound) (scene *Scene, err error) {
	scene = &Scene{}
	for _, recording := range recordings {
		sound, start, end := WithPauses(recording, 0.6)
		scene.Add(c.change(s, sound, start, end), start, end)
	}
	if c.effect != nil {
		scene.Sound, err = scene.Sound.Through(ctx, c.effect...)
	}
	return scene, err
}

// wakePhrase is the recordings of one phrase, and a scene of them all for each condition.
type wakePhrase struct {
	name       string
	recordings []corpus.Sound
	scenes     []*Scene
}

// wakeTrial teaches each phrase by a few of its recordings, and listens for the others.
type wakeTrial struct {
	phrases       []wakePhrase
	speech, noise corpus.Sound
}

func prepareWake(ctx context.Context) (Trial, error) {
	speech, speechErr := corpus.ReadAll("background/speech/*")
	noise, noiseErr := corpus.ReadAll("background/noise/*")
	rooms, roomsErr := corpus.HeldOut("rooms")
	if err := errors.Join(speechErr, noiseErr, roomsErr); err != nil {
		return nil, err
	}
	around := surroundings{speech, noise, rooms, rand.New(rand.NewPCG(1, 0))}
	trial := wakeTrial{speech: joined(speech), noise: joined(noise)}
	for _, name := range WakePhrases {
		recordings, err := corpus.ReadAll("wakewords/" + name + "/*")
		if err != nil {
			return nil, err
		}
		phrase := wakePhrase{name: name, recordings: recordings}
		for _, c := range conditions {
			scene, err := c.scene(ctx, around, recordings)
			if err != nil {
				return nil, err
			}
			phrase.scenes = append(phrase.scenes, scene)
		}
		trial.phrases = append(trial.phrases, phrase)
	}
	return trial.run, nil
}

func (w wakeTrial) run(ctx context.Context, s Subject) ([]Figure, error) {
	alarms := []Figure{
		{Name: "Wake phrases: false alarms in speech", Hourly: true},
		{Name: "Wake phrases: false alarms in noise", Hourly: true},
	}
	misses := make([]Figure, len(conditions))
	for i, c := range conditions {
		misses[i].Name = "Wake phrases missed " + c.name
	}
	for _, phrase := range w.phrases {
		for choice := range wakeChoices {
			if err := phrase.try(ctx, s, choice, misses); err != nil {
				return nil, err
			}
			for i, background := range []corpus.Sound{w.speech, w.noise} {
				detections, err := s.Listen(ctx, background)
				if err != nil {
					return nil, err
				}
				alarms[i].Count += len(detections)
				alarms[i].Of += background.Seconds() / 3600
			}
		}
	}
	return append(alarms, misses...), nil
}

// try teaches one run of the recordings, and counts the others that are missed in each condition.
func (p wakePhrase) try(ctx context.Context, s Subject, choice int, misses []Figure) error {
	var examples []Example
	for _, recording := range p.recordings[choice*WakeExamples:][:WakeExamples] {
		examples = append(examples, Example{p.name, recording})
	}
	if err := s.Teach(ctx, examples); err != nil {
		return err
	}
	for c, scene := range p.scenes {
		detections, err := s.Listen(ctx, scene.Sound)
		if err != nil {
			return err
		}
		for i := range scene.Spans {
			if i/WakeExamples != choice {
				misses[c].count(!scene.Heard(i, detections))
			}
		}
	}
	return nil
}
