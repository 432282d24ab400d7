// Package corpus reads the real patterns that the verdict is fitted and measured on.
package corpus

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/strangers"
)

// QuestionsFile is the table of questions and their intents.
const QuestionsFile = "questions/clinc.csv"

// Texts returns a set that stores the embeddings of "questions" or "docstrings".
// Its copies are those of the texts with a word added. It has no strangers.
func Texts(ctx context.Context, name string) (strangers.Set, error) {
	const length = 384
	originals, originalsErr := read(ctx, name, length)
	copies, copiesErr := read(ctx, name+"-copies", length)
	return strangers.Set{Kind: pattern.Analogue, Stored: originals, Copies: copies}, errors.Join(originalsErr, copiesErr)
}

// Molecules returns two sets of fingerprints that have no molecule in common.
// A copy has lost a twentieth of its set bits and gained as many. They have no strangers.
func Molecules(ctx context.Context, rng *rand.Rand) (toFit, toReport strangers.Set, err error) {
	const length, lost, setShare = 2048, 0.05, 0.013
	all, err := read(ctx, "molecules", length)
	if err != nil {
		return toFit, toReport, err
	}
	edit := func(rng *rand.Rand, value float64) float64 {
		if value > 0 {
			return strangers.Flip(lost)(rng, value)
		}
		return strangers.Flip(lost*setShare)(rng, value)
	}
	set := func(stored [][]float64) strangers.Set {
		return strangers.Set{Kind: pattern.Binary, Stored: stored, Copies: strangers.Edited(rng, stored, len(stored), edit)}
	}
	return set(all[:len(all)/2]), set(all[len(all)/2:]), nil
}

// read returns the rows of a file that patterns.py writes. It runs that the first time.
func read(ctx context.Context, name string, length int) ([][]float64, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(cache, "engram", "verdict")
	if _, err := os.Stat(filepath.Join(folder, "molecules")); err != nil { // which is written last
		if err := harness.Python(ctx, 0, "verdict/patterns.py", testenv.DataPath(QuestionsFile), folder).Run(); err != nil {
			return nil, fmt.Errorf("patterns.py: %w", err)
		}
	}
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return nil, err
	}
	narrow := make([]float32, len(data)/4)
	if _, err := binary.Decode(data, binary.LittleEndian, narrow); err != nil {
		return nil, err
	}
	values := make([]float64, len(narrow))
	for i, value := range narrow {
		values[i] = float64(value)
	}
	return slices.Collect(slices.Chunk(values, length)), nil
}
