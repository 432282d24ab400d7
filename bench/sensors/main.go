// Command sensors measures how events and samples are heard through HTTP, beside nearest-neighbour DTW.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/testenv/sensors"
	"github.com/engram/engram/internal/testenv/trial"
)

var only = flag.String("only", "spoken,gestures,aeon,knocks,streams,speed", "the parts to run")

const (
	draws   = 6 // of examples from a set of gestures
	rhythms = 40
)

func main() {
	harness.Main(func(ctx context.Context) error {
		server, err := harness.Start(ctx, 1)
		if err != nil {
			return err
		}
		defer server.Stop()
		for part := range strings.SplitSeq(*only, ",") {
			if err := run(ctx, &subject{server: server}, part); err != nil {
				return err
			}
		}
		return nil
	})
}

func run(ctx context.Context, s *subject, part string) (err error) {
	var inputs []trial.Input
	switch part {
	case "spoken":
		inputs, err = trial.SpokenInputs()
	case "gestures":
		inputs, err = trial.GestureInputs(draws)
	case "aeon":
		inputs, err = aeonInputs(ctx)
	case "knocks":
		inputs = trial.KnockInputs(rhythms)
	case "streams":
		return streams(ctx, s)
	case "speed":
		return speed(ctx, s)
	default:
		err = fmt.Errorf("there is no part called %q", part)
	}
	if err != nil {
		return err
	}
	return clips(ctx, s, inputs)
}

func clips(ctx context.Context, s *subject, inputs []trial.Input) error {
	table := harness.NewTable("Clips, with three examples a word",
		"Input", "Clips", "Wrong", "DTW wrong", "Matched rightly", "Untaught accepted")
	for _, input := range inputs {
		wrong, missed, accepted, err := input.Measure(ctx, s)
		if err != nil {
			return err
		}
		ranked := input.Ranking
		if ranked == nil {
			ranked = input.Sessions
		}
		theirs, err := peer[float64](ctx, "errors", ranked)
		if err != nil {
			return err
		}
		table.Row(input.Name, fmt.Sprint(wrong.Of), percent(wrong.Rate()), percent(100*theirs/wrong.Of),
			percent(100-missed.Rate()), percent(accepted.Rate()))
	}
	return nil
}

func streams(ctx context.Context, s *subject) error {
	inputs, err := trial.GestureInputs(draws)
	if err != nil {
		return err
	}
	table := harness.NewTable("Five gestures set into a stream of rest and five others",
		"Input", "Gestures", "Found", "False alarms a minute")
	for _, input := range inputs[:2] {
		missed, alarms, err := input.MeasureStreams(ctx, s)
		if err != nil {
			return err
		}
		table.Row(input.Name, fmt.Sprint(missed.Of), percent(100-missed.Rate()), fmt.Sprintf("%.2f", alarms.Rate()/60))
	}
	return nil
}

func speed(ctx context.Context, s *subject) error {
	const words, examples = 40, 3
	speakers, err := sensors.Commands(sensors.Reported)
	if err != nil {
		return err
	}
	gestures := func(channels, rows int) sensors.Set {
		m := sensors.Movements{Channels: channels, Rows: rows, Turns: 5, Slop: 0.3, Noise: 0.05, Rest: 0.3}
		return m.Set(rand.New(rand.NewPCG(1, 1)), words, examples+2)
	}
	table := harness.NewTable("A clip against 40 words × 3, one core, median",
		"Input", "Events or rows", "Engram, through HTTP", "DTW, in process", "Ratio")
	for _, c := range []struct {
		name string
		set  sensors.Set
	}{
		{"Events on each change", speakers[0].Changes}, {"A cochlea's spikes", speakers[0].Cochlea},
		{"Events from bands", speakers[0].Bands}, {"Events from peaks", speakers[0].Peaks},
		{"Samples of 2 channels", gestures(2, 40)}, {"Samples of 6 channels", gestures(6, 200)},
		{"Samples of 63 channels", gestures(63, 40)},
	} {
		session := c.set.Session(words, examples)
		s.times = nil
		_, _, _, err := trial.Input{Sessions: []sensors.Session{session}}.Measure(ctx, s)
		seconds, peerErr := peer[[]float64](ctx, "times", []sensors.Session{session})
		if err := errors.Join(err, peerErr); err != nil {
			return err
		}
		var sizes []int
		for _, take := range session.Test {
			sizes = append(sizes, len(take.Events)+len(take.Rows))
		}
		ours := harness.Quantile(s.times, 0.5)
		theirs := time.Duration(harness.Quantile(seconds, 0.5) * float64(time.Second))
		table.Row(c.name, strconv.Itoa(harness.Quantile(sizes, 0.5)), harness.Duration(ours), harness.Duration(theirs),
			fmt.Sprintf("%.1fx", float64(theirs)/float64(ours)))
	}
	return nil
}

// peer runs one of nearest.py's jobs on one core.
func peer[Out any](ctx context.Context, job string, sessions []sensors.Session) (out Out, _ error) {
	sessions = slices.Clone(sessions)
	for i := range sessions {
		sessions[i].Untaught = nil // The peer has no verdict.
	}
	input, err := json.Marshal(sessions)
	if err != nil {
		return out, err
	}
	cmd := harness.Python(ctx, 1, "sensors/nearest.py", job)
	cmd.Stdin = bytes.NewReader(input)
	return harness.Decode[Out](cmd.Output())
}

func percent(x float64) string { return fmt.Sprintf("%.1f%%", x) }
