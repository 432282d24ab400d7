// Package speech holds the protocols on which word models are measured, and
// runs them through HTTP.
package speech

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/engram/engram/bench/internal/harness"
)

// Recording is a file of a corpus, named word_speaker_take.
type Recording struct {
	Path, Word, Speaker string
	Take                int
}

// Trial is one recogniser: what it is taught, and what it is asked.
type Trial struct{ Teach, Test []Recording }

// Protocol is a set of trials whose answers are counted together.
type Protocol struct {
	Name     string
	Settings string // of each recogniser, as JSON; empty for audio
	Trials   []Trial
}

// Corpus returns the recordings in a folder of the public corpora.
func Corpus(folder string) ([]Recording, error) {
	paths, err := filepath.Glob(filepath.Join(harness.Data(folder), "*_*_*.*"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no recordings; set ENGRAM_TEST_DATA", harness.Data(folder))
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

// Protocols returns those that use the corpora as they are. Takes 30 to 49 of
// the digits are kept for tuning, and appear in none.
func Protocols() ([]Protocol, error) {
	digits, err := Corpus("digits")
	if err != nil {
		return nil, err
	}
	commands, err := Corpus("commands")
	if err != nil {
		return nil, err
	}
	return []Protocol{
		{Name: "A. Digits, same speaker, one example", Trials: forEachSpeaker(digits, 1, 10, 29, itself)},
		{Name: "B. Digits, same speaker, three examples", Trials: forEachSpeaker(digits, 3, 10, 29, itself)},
		{Name: "C. Digits, three examples by each of five others", Trials: forEachSpeaker(digits, 3, 10, 29, fiveOthers)},
		{Name: "F. Commands, same speaker, one example", Trials: forEachSpeaker(commands, 1, 1, 4, itself)},
		{Name: "G. Commands, one example by each of five others", Trials: forEachSpeaker(commands, 1, 0, 4, fiveOthers)},
	}, nil
}

// forEachSpeaker tests each speaker's takes from first to last, having taught
// the first few takes of that speaker's teachers.
func forEachSpeaker(corpus []Recording, taught, first, last int, teachers func(speakers []string, i int) []string) (trials []Trial) {
	var speakers []string
	for _, r := range corpus {
		speakers = append(speakers, r.Speaker)
	}
	speakers = slices.Compact(slices.Sorted(slices.Values(speakers)))
	for i, speaker := range speakers {
		var trial Trial
		for _, r := range corpus {
			if r.Take < taught && slices.Contains(teachers(speakers, i), r.Speaker) {
				trial.Teach = append(trial.Teach, r)
			}
			if r.Speaker == speaker && first <= r.Take && r.Take <= last {
				trial.Test = append(trial.Test, r)
			}
		}
		trials = append(trials, trial)
	}
	return trials
}

func itself(speakers []string, i int) []string { return speakers[i : i+1] }

func fiveOthers(speakers []string, i int) []string {
	return slices.Concat(speakers[i+1:], speakers[:i])[:5]
}
