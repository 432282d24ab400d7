package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/input/audio"
)

var phrases = []string{"alexa", "computer", "smart-mirror"}

// recording is a file that holds one word.
type recording struct {
	word       string
	file       []byte
	samples    []float32
	start, end int // of the word, in samples
}

type corpus struct {
	speech, noise [][]float32
	phrases       map[string][]recording
}

func loadCorpus() (c *corpus, err error) {
	c = &corpus{phrases: map[string][]recording{}}
	if c.speech, err = loadSounds("background/speech/*"); err != nil {
		return nil, err
	}
	if c.noise, err = loadSounds("background/noise/*"); err != nil {
		return nil, err
	}
	for _, phrase := range phrases {
		if c.phrases[phrase], err = loadWords(phrase, "wakewords/"+phrase+"/*"); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func eachFile(pattern string, use func(file []byte, samples []float32)) error {
	paths, err := filepath.Glob(harness.Data(pattern))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("nothing matches %s; set ENGRAM_TEST_DATA", harness.Data(pattern))
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		clip, err := audio.Decode(file, nil, 600)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		use(file, clip.Samples)
	}
	return nil
}

func loadSounds(pattern string) (sounds [][]float32, err error) {
	err = eachFile(pattern, func(_ []byte, samples []float32) { sounds = append(sounds, samples) })
	return sounds, err
}

// loadWords finds each word's ends 30 dB below its peak, so that an occurrence
// without pauses really has none.
func loadWords(word, pattern string) (recordings []recording, err error) {
	err = eachFile(pattern, func(file []byte, samples []float32) {
		frames := features.Frames(samples)
		found := features.FindWord(frames)
		var peak float32
		for t := found.Start; t < found.End; t++ {
			peak = max(peak, features.Wide.Power(&frames[t]))
		}
		r := recording{word: word, file: file, samples: samples, start: len(samples)}
		for t := found.Start; t < found.End; t++ {
			if features.Wide.Power(&frames[t]) >= peak/1000 {
				r.start, r.end = min(r.start, t*features.Hop), t*features.Hop+features.Window
			}
		}
		if r.start < r.end {
			recordings = append(recordings, r)
		}
	})
	return recordings, err
}
