package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/testenv/corpus"
)

func (s *suite) events(ctx context.Context) error {
	const words, vocabularies = 10, 50
	table := harness.NewTable("Ten random 40-event words of 0.5 s, one example each, 10 ms of jitter",
		"Length", "Clips", "Recognised", "Shuffled accepted")
	for _, length := range []float64{0.5, 0.7, 1, 1.4, 2} {
		var said, shuffled speech.Tally
		for seed := range uint64(vocabularies) {
			p, err := speech.TeachPatterns(ctx, s.server, words, 1000+seed)
			for word := 0; word < words && err == nil; word++ {
				err = errors.Join(said.Ask(ctx, p.Recogniser, "", strconv.Itoa(word), p.Say(word, length)),
					shuffled.Ask(ctx, p.Recogniser, "", strconv.Itoa(word), p.Shuffle(word, length)))
			}
			if err = errors.Join(err, p.Delete(ctx)); err != nil {
				return err
			}
		}
		table.Row(fmt.Sprint(length, "×"), strconv.Itoa(said.Clips),
			said.Share(said.Clips-said.Rejected-said.WrongMatches),
			shuffled.Share(shuffled.Clips-shuffled.Rejected))
	}
	return s.spokenEvents(ctx)
}

// spokenEvents runs protocols B and F on events recognisers.
func (s *suite) spokenEvents(ctx context.Context) error {
	protocols, err := corpus.Protocols(corpus.UsualTakes)
	if err != nil {
		return err
	}
	table := harness.NewTable("Speech through /v1/features into an events recogniser",
		"Protocol", "Clips", "First candidate wrong", "Rejected")
	for _, p := range []corpus.Protocol{protocols[1], protocols[3]} {
		for _, trial := range p.Trials {
			for _, recordings := range [][]corpus.Recording{trial.Teach, trial.Test} {
				for i := range recordings {
					if p.Settings, err = s.toEvents(ctx, &recordings[i]); err != nil {
						return err
					}
				}
			}
		}
		tally, err := speech.Run(ctx, s.server, p, "")
		if err != nil {
			return err
		}
		table.Row(p.Name, strconv.Itoa(tally.Clips), errorRate(tally.Wrong, tally.Clips), tally.Share(tally.Rejected))
	}
	return nil
}

// toEvents points a recording at a file of its events, and returns the settings of a recogniser for them.
func (s *suite) toEvents(ctx context.Context, r *corpus.Recording) (settings string, err error) {
	clip, err := os.Open(r.Path)
	if err != nil {
		return "", err
	}
	defer clip.Close()
	events, err := s.server.Do(ctx, http.MethodPost, "/v1/features", "application/octet-stream", clip)
	answer, err := harness.Decode[struct {
		Channels int `json:"channels"`
	}](events, err)
	if err != nil {
		return "", err
	}
	r.Path = filepath.Join(s.scratch, filepath.Base(r.Path)+".json")
	return fmt.Sprintf(`{"input":"events","channels":%d}`, answer.Channels), os.WriteFile(r.Path, events, 0o600)
}
