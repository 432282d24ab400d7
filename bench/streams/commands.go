package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/engram/engram/bench/internal/harness"
)

var (
	taughtCommands   = strings.Fields("open close start stop left right up down yes no")
	untaughtCommands = strings.Fields("cancel enter move next options record rotate send undo zero")
)

// lesson is which recordings of the commands are taught and which are said, as file patterns.
type lesson struct{ taught, said string }

// commands teaches ten commands and a wake phrase, and says them with pauses amid speech.
func (s suite) commands(ctx context.Context) error {
	table := harness.NewTable("Ten commands and a wake phrase, with pauses, default settings",
		"Commands taught by", "Said", "Missed", "Confused", "False alarms an hour", "Untaught commands accepted")
	var own []lesson
	for speaker := 1; speaker <= 4; speaker++ {
		own = append(own, lesson{fmt.Sprintf("s%d_[0-2]", speaker), fmt.Sprintf("s%d_[34]", speaker)})
	}
	for _, row := range []struct {
		name    string
		lessons []lesson
	}{
		{"The speaker, three times each", own},
		{"Five other people, once each", []lesson{{"s[1-5]_0", "s[^1-5]_*"}}},
	} {
		var sum, untaught result
		for _, l := range row.lessons {
			r, u, err := s.command(ctx, l)
			if err != nil {
				return err
			}
			sum.add(r)
			untaught.add(u)
		}
		said := sum.said[1]
		table.Row(row.name, strconv.Itoa(said), percent(sum.missed[1]-sum.confused, said), percent(sum.confused, said),
			sum.alarmRate(), percent(untaught.confused, untaught.said[1]))
	}
	return nil
}

func (s suite) command(ctx context.Context, l lesson) (r, untaught result, err error) {
	load := func(words []string, pattern string) (all []recording) {
		for _, word := range words {
			some, failure := loadWords(word, "commands/"+word+"_"+pattern+".flac")
			if all = append(all, some...); failure != nil {
				err = failure
			}
		}
		return all
	}
	taught, said, others := load(taughtCommands, l.taught), load(taughtCommands, l.said), load(untaughtCommands, l.said)
	if err != nil {
		return r, untaught, err
	}
	phrase := s.phrases[phrases[0]]
	if err := s.teach(ctx, append(taught, phrase[:examples]...)); err != nil {
		return r, untaught, err
	}
	said = slices.Concat(said, phrase[examples:][:len(said)/len(taughtCommands)])
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(said), func(i, j int) { said[i], said[j] = said[j], said[i] })
	if r, err = s.measure(ctx, newScene(s.speech, said, always)); err != nil {
		return r, untaught, err
	}
	untaught, err = s.measure(ctx, newScene(nil, others, always))
	return r, untaught, err
}
