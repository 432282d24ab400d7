package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/engram/engram/internal/testenv/sensors"
	"github.com/engram/engram/internal/testenv/trial"
)

// aeonInputs returns four sets from the UCR and UEA archives, as the package aeon ships them.
func aeonInputs(ctx context.Context) (inputs []trial.Input, _ error) {
	folder, err := peer[string](ctx, "aeon", nil)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"BasicMotions", "GunPoint", "JapaneseVowels", "PickupGestureWiimoteZ"} {
		set, err := readSeries(filepath.Join(folder, name, name))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		inputs = append(inputs, trial.Drawn(name, set, draws))
	}
	return inputs, nil
}

// readSeries reads the two .ts files of a set. A line has each channel's values, and then the label, between colons.
func readSeries(stem string) (set sensors.Set, _ error) {
	const mostTakes = 40
	set.Rate = 50 // The files state none, and it only scales the times.
	places := map[string]int{}
	for _, part := range []string{"_TRAIN.ts", "_TEST.ts"} {
		text, err := os.ReadFile(stem + part)
		if err != nil {
			return set, err
		}
		_, data, _ := strings.Cut(string(text), "@data")
		for line := range strings.FieldsSeq(data) {
			take, err := parseSeries(line)
			if err != nil {
				return set, err
			}
			if _, known := places[take.Word]; !known {
				places[take.Word] = len(set.Words)
				set.Words = append(set.Words, nil)
			}
			if takes := &set.Words[places[take.Word]]; len(*takes) < mostTakes {
				*takes = append(*takes, take)
			}
			set.Channels = len(take.Rows[0])
		}
	}
	return set, nil
}

func parseSeries(line string) (take sensors.Take, _ error) {
	fields := strings.Split(line, ":")
	take.Word = fields[len(fields)-1]
	take.Rows = make([][]float64, strings.Count(fields[0], ",")+1)
	for _, channel := range fields[:len(fields)-1] {
		for i, text := range strings.SplitN(channel, ",", len(take.Rows)) {
			x, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return take, err
			}
			take.Rows[i] = append(take.Rows[i], x)
		}
	}
	return take, nil
}
