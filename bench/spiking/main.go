// Command spiking measures the spiking model through HTTP: on random patterns
// of events, on speech, and for speed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/testenv/corpus"
)

const model = "model=spiking"

var (
	seed         = flag.Uint64("seed", 1000, "of the first vocabulary of random words")
	vocabularies = flag.Int("vocabularies", 50, "of ten random words, tried at each length")
)

func main() {
	harness.Main(func(ctx context.Context) error {
		server, err := harness.Start(ctx, 1)
		if err != nil {
			return err
		}
		defer server.Stop()
		return errors.Join(patterns(ctx, server), speed(ctx, server), spoken(ctx, server))
	})
}

func patterns(ctx context.Context, server *harness.Server) error {
	table := harness.NewTable("Ten random 40-event words of 0.5 s, one example each, 10 ms of jitter",
		"Length", "Clips", "Recognised", "Shuffled accepted", "Accepted with lateral=false")
	for _, length := range []float64{0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 2} {
		var counts patternCounts
		for i := range *vocabularies {
			if err := counts.add(ctx, server, *seed+uint64(i), length); err != nil {
				return err
			}
		}
		said := counts.said
		shuffled := counts.shuffled
		cut := counts.cut
		table.Row(fmt.Sprint(length, "×"), strconv.Itoa(said.Clips),
			said.Share(said.Clips-said.Rejected-said.WrongMatches),
			shuffled.Share(shuffled.Clips-shuffled.Rejected), cut.Share(cut.Clips-cut.Rejected))
	}
	return nil
}

type patternCounts struct{ said, shuffled, cut speech.Tally }

// add tries each word of a new vocabulary in the three ways.
func (c *patternCounts) add(ctx context.Context, server *harness.Server, seed uint64, length float64) error {
	const words = 10
	p, err := speech.TeachPatterns(ctx, server, words, seed)
	for word := 0; word < words && err == nil; word++ {
		err = errors.Join(
			ask(ctx, p, &c.said, model, word, p.Say(word, length)),
			ask(ctx, p, &c.shuffled, model, word, p.Shuffle(word, length)),
			ask(ctx, p, &c.cut, model+"&lateral=false", word, p.Say(word, length)),
		)
	}
	return errors.Join(err, p.Delete(ctx))
}

func ask(ctx context.Context, p speech.Patterns, tally *speech.Tally, query string, word int, clip []byte) error {
	answer, err := p.Recognise(ctx, query, clip)
	if err == nil {
		tally.Count(strconv.Itoa(word), answer)
	}
	return err
}

func speed(ctx context.Context, server *harness.Server) error {
	table := harness.NewTable("Time to recognise a 40-event word, one core", "Columns", "Cells", "Median", "Recognised")
	for _, words := range []int{10, 100, 1000} {
		p, err := speech.TeachPatterns(ctx, server, words, *seed)
		var t speech.Tally
		for i := 0; i < 30 && err == nil; i++ {
			err = ask(ctx, p, &t, model, i%words, p.Say(i%words, 1))
		}
		err = errors.Join(err, p.Delete(ctx))
		if err != nil {
			return err
		}
		table.Row(strconv.Itoa(words), strconv.Itoa(80*words), harness.Duration(harness.Quantile(t.Times, 0.5)),
			t.Share(t.Clips-t.Rejected-t.WrongMatches))
	}
	return nil
}

func spoken(ctx context.Context, server *harness.Server) error {
	protocols, err := corpus.Protocols(corpus.UsualTakes)
	if err != nil {
		return err
	}
	table := harness.NewTable("Speech, through the 40-channel front end",
		"Protocol", "Clips", "First candidate wrong", "Rejected", "Matched wrongly", "Median time")
	for _, protocol := range protocols {
		t, err := speech.Run(ctx, server, protocol, model)
		if err != nil {
			return err
		}
		table.Row(protocol.Name, strconv.Itoa(t.Clips), t.Share(t.Wrong), t.Share(t.Rejected), t.Share(t.WrongMatches),
			harness.Duration(harness.Quantile(t.Times, 0.5)))
	}
	return nil
}
