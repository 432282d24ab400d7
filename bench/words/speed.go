package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/testenv/corpus"
)

func (s *suite) speed(ctx context.Context) error {
	clips, err := s.alter(ctx, "wav", s.commands)
	if err != nil {
		return err
	}
	var small, usual, large corpus.Protocol
	words, speakers := corpus.Distinct(clips, word), corpus.Distinct(clips, speaker)
	isExample := func(r corpus.Recording) bool { return r.Take < 3 }
	trial := func(keep func(corpus.Recording) bool) corpus.Trial {
		kept := corpus.Where(clips, keep)
		isTest := func(r corpus.Recording) bool { return !isExample(r) }
		return corpus.Trial{Teach: corpus.Where(kept, isExample), Test: corpus.Where(kept, isTest)}
	}
	for _, who := range speakers {
		inFirstTen := func(r corpus.Recording) bool { return r.Speaker == who && r.Word <= words[9] }
		small.Trials = append(small.Trials, trial(inFirstTen))
		usual.Trials = append(usual.Trials, trial(func(r corpus.Recording) bool { return r.Speaker == who }))
	}
	large.Trials = []corpus.Trial{trial(func(corpus.Recording) bool { return true })}
	large.Trials[0].Test = deal(large.Trials[0].Test, 0, 5)

	table := harness.NewTable("A one-second WAV clip, one core, median",
		"Words × examples", "Engram, through HTTP", "Tuned DTW, in process", "Ratio")
	for _, p := range []corpus.Protocol{small, usual, large} {
		tally, err := speech.Run(ctx, s.server, p, "")
		if err != nil {
			return err
		}
		seconds, err := python[[]float64](ctx, p.Trials, "peer.py", "times")
		if err != nil {
			return err
		}
		ours := harness.Quantile(tally.Times, 0.5)
		theirs := time.Duration(harness.Quantile(seconds, 0.5) * float64(time.Second))
		taught := p.Trials[0].Teach
		n := len(corpus.Distinct(taught, word))
		ratio := fmt.Sprintf("%.1fx", float64(theirs)/float64(ours))
		table.Row(fmt.Sprint(n, " × ", len(taught)/n), harness.Duration(ours), harness.Duration(theirs), ratio)
	}
	return s.teaching(ctx, clips)
}

// teaching times each example as a vocabulary grows by all the words in turn.
func (s *suite) teaching(ctx context.Context, clips []corpus.Recording) error {
	const around = 5
	r, err := speech.NewRecogniser(ctx, s.server, "{}")
	if err != nil {
		return err
	}
	var times []time.Duration
	takes := len(clips) / len(corpus.Distinct(clips, word))
	for hand := range takes {
		for _, recording := range deal(clips, hand, takes) {
			clip, err := os.ReadFile(recording.Path)
			began := time.Now()
			if err = errors.Join(err, r.Teach(ctx, recording.Word, clip)); err != nil {
				return err
			}
			times = append(times, time.Since(began))
		}
	}
	table := harness.NewTable("Teaching one more example, one core, no disk", "Example", "Median of the 11 round it")
	for _, n := range []int{10, 100, 1000} {
		table.Row(strconv.Itoa(n), harness.Duration(harness.Quantile(times[n-1-around:n+around], 0.5)))
	}
	return r.Delete(ctx)
}
