package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
)

// gate is a set of vocabularies, each tried with its own words and with others.
type gate struct {
	name             string
	taught, untaught speech.Protocol
}

func (g *gate) add(teach, taught, untaught []speech.Recording) {
	g.taught.Trials = append(g.taught.Trials, speech.Trial{Teach: teach, Test: taught})
	g.untaught.Trials = append(g.untaught.Trials, speech.Trial{Teach: teach, Test: untaught})
}

func (s *suite) threshold(ctx context.Context) error {
	background, err := s.alter(ctx, "slices", filesOf("background/*/*", ""))
	if err != nil {
		return err
	}
	table := harness.NewTable("The default threshold", "Taught; and not taught", "Clips", "Matched rightly", "Untaught clips", "Accepted")
	for _, g := range []gate{
		halves("20 commands × 3; the other 20", s.commands, 3, 4),
		halves("20 commands × 1; the other 20", s.commands, 1, 2),
		halves("5 digits × 3; the other 5", s.digits, 3, 12),
		alone("One command × 3; seconds of background", s.commands, 3, background),
		alone("One command × 1; seconds of background", s.commands, 1, background),
		alone("One digit × 3; seconds of background", s.digits, 3, background),
		wakePhrases(background),
	} {
		taught, err := g.taught.Run(ctx, s.server, "")
		if err != nil {
			return err
		}
		untaught, err := g.untaught.Run(ctx, s.server, "")
		if err != nil {
			return err
		}
		table.Row(g.name, strconv.Itoa(taught.Clips), taught.Share(taught.Clips-taught.Rejected-taught.WrongMatches),
			strconv.Itoa(untaught.Clips), untaught.Share(untaught.Clips-untaught.Rejected))
	}
	return nil
}

// halves teaches each speaker's first few takes of either half of the words, and tests the takes up to last.
func halves(name string, corpus []speech.Recording, examples, last int) gate {
	g, words := gate{name: name}, distinct(corpus, word)
	for _, who := range distinct(corpus, speaker) {
		own := where(corpus, func(r speech.Recording) bool { return r.Speaker == who && r.Take <= last })
		for half := range slices.Chunk(words, len(words)/2) {
			pick := func(taught, example bool) []speech.Recording {
				return where(own, func(r speech.Recording) bool {
					return slices.Contains(half, r.Word) == taught && r.Take < examples == example
				})
			}
			g.add(pick(true, true), pick(true, false), pick(false, false))
		}
	}
	return g
}

// alone teaches each word by itself, with the speakers taking turns, and shares the background out among them.
func alone(name string, corpus []speech.Recording, examples int, background []speech.Recording) gate {
	g, words, speakers := gate{name: name}, distinct(corpus, word), distinct(corpus, speaker)
	for i, taught := range words {
		own := where(corpus, func(r speech.Recording) bool {
			return r.Word == taught && r.Speaker == speakers[i%len(speakers)] && r.Take < 30
		})
		g.add(where(own, func(r speech.Recording) bool { return r.Take < examples }),
			where(own, func(r speech.Recording) bool { return r.Take >= examples }), deal(background, i, len(words)))
	}
	return g
}

func wakePhrases(background []speech.Recording) gate {
	g, phrases := gate{name: "One wake phrase × 5 by other people; seconds of background"}, []string{"alexa", "computer", "smart-mirror"}
	for i, phrase := range phrases {
		all := filesOf(fmt.Sprintf("wakewords/%s/*", phrase), phrase)
		g.add(all[:5], all[5:], deal(background, i, len(phrases)))
	}
	return g
}

// deal returns one of so many hands.
func deal(recordings []speech.Recording, hand, hands int) (dealt []speech.Recording) {
	for i := hand; i < len(recordings); i += hands {
		dealt = append(dealt, recordings[i])
	}
	return dealt
}

func filesOf(pattern, word string) (recordings []speech.Recording) {
	paths, _ := filepath.Glob(harness.Data(pattern)) // it fails only for a malformed pattern
	for _, path := range paths {
		recordings = append(recordings, speech.Recording{Path: path, Word: word})
	}
	return recordings
}
