package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/testenv/corpus"
)

func (s *suite) errors(ctx context.Context) error {
	p, err := corpus.Protocols(corpus.HeldBackTakes)
	if err != nil {
		return err
	}
	a, b, c, f, g, short := p[0], p[1], p[2], p[3], p[4], p[5]
	table := harness.NewTable("First candidate wrong",
		"Protocol", "Clips", "Engram", "Tuned DTW", "Ratio", "Engram rejected")
	for _, row := range []struct {
		corpus.Protocol
		altered, how string
	}{
		{Protocol: a}, {Protocol: b}, {Protocol: c},
		{b, "D. B at tempo 0.6", "0.6"},
		{b, "D. B at tempo 1.6", "1.6"},
		{b, "E. B in white noise at 10 dB", "noise"},
		{Protocol: f}, {Protocol: g}, {Protocol: short},
		{f, "F, heard through a telephone", "telephone"},
	} {
		if row.how != "" {
			if row.Protocol, err = s.alterTests(ctx, row.Protocol, row.altered, row.how); err != nil {
				return err
			}
		}
		tally, err := speech.Run(ctx, s.server, row.Protocol, "")
		if err != nil {
			return err
		}
		theirs, ratio := "needs one rate", ""
		if row.how != "telephone" {
			wrong, err := python[int](ctx, row.Trials, "peer.py", "errors")
			if err != nil {
				return err
			}
			theirs, ratio = errorRate(wrong, tally.Clips), fmt.Sprintf("%.2f", float64(tally.Wrong)/float64(wrong))
		}
		table.Row(row.Name, strconv.Itoa(tally.Clips), errorRate(tally.Wrong, tally.Clips),
			theirs, ratio, tally.Share(tally.Rejected))
	}
	return nil
}

func errorRate(wrong, clips int) string {
	return fmt.Sprintf("%.2f%% (%d)", 100*float64(wrong)/float64(clips), wrong)
}

// alterTests returns a protocol with the first five takes of its tests, altered.
func (s *suite) alterTests(ctx context.Context, p corpus.Protocol, name, how string) (corpus.Protocol, error) {
	var tests []corpus.Recording
	for _, trial := range p.Trials {
		first := slices.MinFunc(trial.Test, func(a, b corpus.Recording) int { return a.Take - b.Take }).Take
		tests = append(tests, corpus.Where(trial.Test, func(r corpus.Recording) bool { return r.Take < first+5 })...)
	}
	tests, err := s.alter(ctx, how, tests)
	altered := corpus.Protocol{Name: name}
	for _, trial := range p.Trials {
		own := corpus.Where(tests, func(r corpus.Recording) bool { return r.Speaker == trial.Test[0].Speaker })
		altered.Trials = append(altered.Trials, corpus.Trial{Teach: trial.Teach, Test: own})
	}
	return altered, err
}
