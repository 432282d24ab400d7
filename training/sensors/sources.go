package main

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/engram/engram/internal/testenv/sensors"
)

// An invented set has so many words, and so many takes of each.
const words, takes = 20, 8

// source is one kind of input. It counts in a fit by its weight, however many sets it has.
type source struct {
	name   string
	weight float64
	sets   []sensors.Set
}

// readSources returns the fitted parts of the corpora, and invented words.
func readSources(random *rand.Rand) (events, samples []source, _ error) {
	speakers, speechErr := sensors.Commands(sensors.Fitted)
	phone, phoneErr := sensors.Phone(sensors.Fitted)
	wand, wandErr := sensors.Wand(sensors.Fitted)
	if err := errors.Join(speechErr, phoneErr, wandErr); err != nil {
		return nil, nil, err
	}
	spoken := func(as func(sensors.Spoken) sensors.Set) (sets []sensors.Set) {
		for _, s := range speakers {
			sets = append(sets, as(s))
		}
		return sets
	}
	var patterns, movements, changes []sensors.Set
	for _, p := range []sensors.Patterns{
		{Channels: 40, Events: 40, Jitter: 0.02}, {Channels: 40, Events: 40, Jitter: 0.03, Lost: 0.2, Strays: 0.3},
		{Channels: 8, Events: 12, Jitter: 0.02, Lost: 0.05, Strays: 0.1}, {Channels: 4, Events: 6, Jitter: 0.02},
		{Channels: 300, Events: 500, Jitter: 0.03, Lost: 0.4, Strays: 0.3}, {Channels: 16, Events: 20, Jitter: 0.005},
		{Channels: 60, Events: 80, Jitter: 0.01, Strays: 0.5},
	} {
		patterns = append(patterns, p.Set(random, words, takes))
	}
	for _, m := range []sensors.Movements{
		{Channels: 1, Rows: 60, Turns: 6, Slop: 0.15, Noise: 0.05, Drift: 0.3, Rest: 1},
		{Channels: 2, Rows: 50, Turns: 4, Slop: 0.15, Noise: 0.01, Drift: 2},
		{Channels: 3, Rows: 100, Turns: 3, Slop: 0.4, Noise: 0.2, Drift: 1, Rest: 3},
		{Channels: 3, Rows: 60, Turns: 5, Slop: 0.05, Noise: 0.05, Drift: 0.1, Rest: 1},
		{Channels: 6, Rows: 60, Turns: 5, Slop: 0.5, Noise: 0.1, Drift: 0.3, Rest: 0.3},
		{Channels: 20, Rows: 30, Turns: 2, Slop: 0.5, Noise: 0.1, Drift: 0.3},
	} {
		movements = append(movements, m.Set(random, words, takes))
		changes = append(changes, movements[len(movements)-1].OnChange(0.2))
	}
	events = []source{
		{"changes", 1, spoken(func(s sensors.Spoken) sensors.Set { return s.Changes })},
		{"cochlea", 1, spoken(func(s sensors.Spoken) sensors.Set { return s.Cochlea })},
		{"bands", 1, spoken(func(s sensors.Spoken) sensors.Set { return s.Bands })},
		{"peaks", 1, spoken(func(s sensors.Spoken) sensors.Set { return s.Peaks })},
		{"phone", 0.7, []sensors.Set{phone.OnChange(0.25), phone.OnChange(0.5)}},
		{"wand", 0.7, []sensors.Set{wand.OnChange(0.2)}},
		{"movements", 0.7, changes},
		{"patterns", 1, patterns},
	}
	samples = []source{
		{"phone", 1, []sensors.Set{phone}},
		{"wand", 1, []sensors.Set{wand}},
		{"levels", 0.5, spoken(func(s sensors.Spoken) sensors.Set { return s.Levels })},
		{"movements", 1.5, movements},
		{"poses", 0.25, []sensors.Set{sensors.Poses(random, words, takes)}},
		{"shakes", 0.1, []sensors.Set{sensors.Shakes(random, words, takes)}},
	}
	return events, samples, nil
}

// rhythmSources returns invented knocks, by careful hands and by careless ones.
func rhythmSources(random *rand.Rand) (sources []source) {
	for _, count := range []int{4, 5, 6, 8} {
		s := source{name: fmt.Sprint(count, " knocks"), weight: 1}
		for _, longest := range []float64{0.5, 0.7, 1} {
			for _, jitter := range []float64{0.01, 0.02, 0.02, 0.035} {
				knocks := sensors.Knocks{Count: count, Shortest: 0.12, Longest: longest, Jitter: jitter}
				s.sets = append(s.sets, knocks.Set(random, words, takes))
			}
		}
		sources = append(sources, s)
	}
	near := source{name: "one knock off", weight: 1}
	for i := range 60 {
		knocks := sensors.Knocks{Count: 4 + i%5, Shortest: 0.15, Longest: 0.7, Jitter: 0.02}
		near.sets = append(near.sets, knocks.Near(random, 3*takes))
	}
	return append(sources, near)
}
