package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
)

const examples = 5

func percent(count, of int) string { return fmt.Sprintf("%.1f%%", 100*float64(count)/float64(of)) }

func (r result) missedShare() string { return percent(r.missed[0]+r.missed[1], r.said[0]+r.said[1]) }

func (r result) alarmRate() string { return fmt.Sprintf("%.1f", float64(r.falseAlarms)/r.hours) }

var resultColumns = []string{"Missed", "With pauses", "Without", "False alarms an hour"}

func (r result) row(name string) []string {
	return []string{name, r.missedShare(), percent(r.missed[1], r.said[1]), percent(r.missed[0], r.said[0]), r.alarmRate()}
}

// wake teaches five recordings of a phrase, and sets the others into some
// speech. Choice 0 is the first five, and any other a seeded draw.
func (s suite) wake(ctx context.Context, phrase string, choice int, speech [][]float32) (*scene, error) {
	all := slices.Clone(s.phrases[phrase])
	if choice > 0 {
		rand.New(rand.NewPCG(uint64(choice), 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	}
	return newScene(speech, all[examples:], everyOther), s.teach(ctx, all[:examples])
}

func (s suite) defaults(ctx context.Context) error {
	table := harness.NewTable("Wake phrases in read speech, default settings", slices.Concat([]string{"Phrase"}, resultColumns, []string{"False alarms in noise"})...)
	noise := &scene{samples: slices.Concat(s.noise...)}
	var all, allNoise result
	for _, phrase := range phrases {
		scene, err := s.wake(ctx, phrase, 0, s.speech)
		if err != nil {
			return err
		}
		r, err := s.measure(ctx, scene)
		if err != nil {
			return err
		}
		inNoise, err := s.measure(ctx, noise)
		if err != nil {
			return err
		}
		all.add(r)
		allNoise.add(inNoise)
		table.Row(append(r.row(phrase), strconv.Itoa(inNoise.falseAlarms))...)
	}
	table.Row(append(all.row("All"), strconv.Itoa(allNoise.falseAlarms))...)
	return nil
}

// curves listens once at the lowest threshold, and sifts the detections for the others.
func (s suite) curves(ctx context.Context) error {
	thresholds := []float64{0.2, 0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8}
	results := make([][2]result, len(thresholds))
	for _, phrase := range phrases {
		clean, err := s.wake(ctx, phrase, 0, s.speech)
		if err != nil {
			return err
		}
		for kind, scene := range []*scene{clean, clean.withNoise(s.noise)} {
			detections, err := s.listen(ctx, fmt.Sprint("&threshold=", thresholds[0]), scene)
			if err != nil {
				return err
			}
			for i, threshold := range thresholds {
				results[i][kind].add(scene.judge(detections, threshold))
			}
		}
	}
	table := harness.NewTable("The three phrases at each threshold", "Threshold", "Missed", "False alarms an hour", "Missed, noise at 10 dB", "False alarms an hour, noise at 10 dB")
	for i, r := range results {
		table.Row(fmt.Sprint(thresholds[i]), r[0].missedShare(), r[0].alarmRate(), r[1].missedShare(), r[1].alarmRate())
	}
	return nil
}

func (s suite) otherChoices(ctx context.Context) error {
	table := harness.NewTable("Other choices of the five examples, default settings", slices.Concat([]string{"Choice"}, resultColumns)...)
	var all result
	for choice := 1; choice <= *choices; choice++ {
		var sum result
		for _, phrase := range phrases {
			scene, err := s.wake(ctx, phrase, choice, s.speech)
			if err != nil {
				return err
			}
			r, err := s.measure(ctx, scene)
			if err != nil {
				return err
			}
			sum.add(r)
		}
		all.add(sum)
		table.Row(sum.row(strconv.Itoa(choice))...)
	}
	table.Row(all.row("All")...)
	return nil
}

// counterExamples teaches a third of the speech as background, and listens to
// that and to the other speakers, at a threshold that gives alarms to count.
func (s suite) counterExamples(ctx context.Context) error {
	const query = "&threshold=0.35"
	third := len(s.speech) / 3
	taught := newScene(s.speech[:third], nil, always)
	var results [2][2]result // without the counter-example and with; other speech and the same
	for _, phrase := range phrases {
		other, err := s.wake(ctx, phrase, 0, s.speech[third:])
		for stage := range results {
			if stage == 1 {
				err = s.post(ctx, "/counter-examples"+rawQuery, pcm(taught.samples))
			}
			if err != nil {
				return err
			}
			for kind, scene := range []*scene{other, taught} {
				detections, err := s.listen(ctx, query, scene)
				if err != nil {
					return err
				}
				results[stage][kind].add(scene.judge(detections, 0))
			}
		}
	}
	table := harness.NewTable("Ten minutes of speech as a counter-example, threshold 0.35", "Counter-example", "Missed", "False alarms an hour, other speakers", "False alarms an hour, that speech")
	for stage, name := range []string{"Not taught", "Taught"} {
		table.Row(name, results[stage][0].missedShare(), results[stage][0].alarmRate(), results[stage][1].alarmRate())
	}
	return nil
}
