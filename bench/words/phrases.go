package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/testenv/corpus"
	"github.com/engram/engram/internal/testenv/trial"
)

// sphinx measures the peer on the strings of digits that the suite accuracy gives to Engram.
func (s *suite) sphinx(ctx context.Context) error {
	said, err := trial.DigitStrings()
	if err != nil {
		return err
	}
	var paths []string
	for _, r := range said {
		paths = append(paths, r.Path)
	}
	heard, err := python[[]string](ctx, paths, "sphinx.py")
	if err != nil {
		return err
	}
	var wordErrors trial.Figure
	for i, r := range said {
		wordErrors.WordErrors(r.Word, heard[i])
	}
	table := harness.NewTable("Strings of digits", "Peer", "Word errors")
	table.Row("PocketSphinx with a digit grammar", wordErrors.String())
	return nil
}

// phrases times clips of three seconds against 50 words and 20 phrases, each of two commands and up to three digits.
func (s *suite) phrases(ctx context.Context) error {
	digits, err := corpus.Named("digits")
	if err != nil {
		return err
	}
	var examples []trial.Example
	for _, recordings := range [][]corpus.Recording{s.commands, digits} {
		isExample := func(r corpus.Recording) bool { return r.Speaker == recordings[0].Speaker && r.Take < 3 }
		for _, r := range corpus.Where(recordings, isExample) {
			sound, err := corpus.Read(r.Path)
			if err != nil {
				return err
			}
			examples = append(examples, trial.Example{Word: r.Word, Sound: sound})
		}
	}
	set := phrase.Set{}
	for pair := range slices.Chunk(corpus.Distinct(s.commands, word), 2) {
		set[fmt.Sprint("phrase-", len(set))] = []phrase.Step{
			{Words: pair[:1], Min: 1, Max: 1},
			{Words: pair[1:], Min: 1, Max: 1},
			{Words: corpus.Distinct(digits, word), Max: 3},
		}
	}
	subject := speech.Subject{Server: s.server}
	err = errors.Join(subject.Teach(ctx, examples), subject.Configure(ctx, set, nil))
	var times []time.Duration
	for i := 0; i+6 < len(examples) && err == nil; i += 3 {
		silence := corpus.Silence(3)
		clip := slices.Concat(examples[i].Sound, examples[i+3].Sound, examples[i+6].Sound, silence)[:len(silence)]
		began := time.Now()
		_, _, err = subject.Recognise(ctx, clip)
		times = append(times, time.Since(began))
	}
	if err != nil {
		return err
	}
	table := harness.NewTable("A clip of three seconds against 50 words and 20 phrases, one core",
		"Median", "95th percentile")
	table.Row(harness.Duration(harness.Quantile(times, 0.5)), harness.Duration(harness.Quantile(times, 0.95)))
	return nil
}
