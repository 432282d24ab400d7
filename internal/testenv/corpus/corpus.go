// Package corpus reads the public corpora of speech, and alters recordings as
// rooms and microphones do. The accuracy tests, the benchmarks and the fitting of the verdict share it.
package corpus

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/testenv"
)

// Recording is a file of a corpus.
type Recording struct {
	Path, Word, Speaker string
	Take                int
}

// Paths returns the files of the corpora that match a pattern, in order.
func Paths(pattern string) ([]string, error) {
	paths, err := filepath.Glob(testenv.DataPath(pattern))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("nothing matches %s; set ENGRAM_TEST_DATA", testenv.DataPath(pattern))
	}
	return paths, nil
}

// Named returns the recordings in a folder whose files are named word_speaker_take.
func Named(folder string) ([]Recording, error) {
	paths, err := Paths(folder + "/*_*_*.*")
	if err != nil {
		return nil, err
	}
	recordings := make([]Recording, len(paths))
	for i, path := range paths {
		fields := strings.Split(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "_")
		n := len(fields)
		take, err := strconv.Atoi(fields[n-1])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		recordings[i] = Recording{Path: path, Word: strings.Join(fields[:n-2], "_"), Speaker: fields[n-2], Take: take}
	}
	return recordings, nil
}

// Where returns the recordings that pass a test.
func Where(recordings []Recording, keep func(Recording) bool) (kept []Recording) {
	for _, r := range recordings {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// Distinct lists, in order, the values that recordings have.
func Distinct(recordings []Recording, value func(Recording) string) (values []string) {
	for _, r := range recordings {
		values = append(values, value(r))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Read decodes a file.
func Read(path string) (Sound, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	sound, err := decode(data, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return sound, nil
}

func decode(data []byte, raw *audio.Raw) (Sound, error) {
	return audio.Decode(context.Background(), data, raw, limits.BackgroundSeconds)
}

// ReadAll decodes the files that match a pattern.
func ReadAll(pattern string) ([]Sound, error) { return readEvery(pattern, 1) }

// HeldOut decodes the files of the training corpus's rooms, noise or music that the encoder never heard.
// training/encoder/corpus.py makes the same choice.
func HeldOut(kind string) ([]Sound, error) { return readEvery("training/"+kind+"/*.[of][pl]*", 5) }

// readEvery decodes the files that match a pattern and whose place, from 1, is a multiple of period.
func readEvery(pattern string, period int) (sounds []Sound, _ error) {
	paths, err := Paths(pattern)
	if err != nil {
		return nil, err
	}
	for i := period - 1; i < len(paths); i += period {
		sound, err := Read(paths[i])
		if err != nil {
			return nil, err
		}
		sounds = append(sounds, sound)
	}
	return sounds, nil
}
