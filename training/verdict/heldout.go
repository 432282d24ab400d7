package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/testenv/corpus"
)

// heldOutPeriod is HELD_OUT_SPEECH in encoder/corpus.py: every tenth file of speech was not trained on.
const heldOutPeriod = 10

// utterance is a line of an index.tsv.
type utterance struct {
	corpus, speaker, text string
	sound                 corpus.Sound
}

// heldOutSpeech returns the utterances of the training corpus that the encoder never heard.
func heldOutSpeech() (utterances []utterance, _ error) {
	paths, err := corpus.Paths("training/speech/*/*.opus")
	if err != nil {
		return nil, err
	}
	for i := heldOutPeriod - 1; i < len(paths); i += heldOutPeriod {
		some, err := utterancesOf(paths[i])
		if err != nil {
			return nil, err
		}
		utterances = append(utterances, some...)
	}
	return utterances, nil
}

func utterancesOf(path string) (utterances []utterance, _ error) {
	sound, soundErr := corpus.Read(path)
	index, indexErr := os.ReadFile(filepath.Join(filepath.Dir(path), "index.tsv"))
	if err := errors.Join(soundErr, indexErr); err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(index)) {
		fields := strings.Split(strings.TrimRight(line, "\n"), "\t")
		if fields[0] != filepath.Base(path) {
			continue
		}
		start, startErr := strconv.ParseFloat(fields[1], 64)
		end, endErr := strconv.ParseFloat(fields[2], 64)
		if err := errors.Join(startErr, endErr); err != nil {
			return nil, fmt.Errorf("the index of %s: %w", path, err)
		}
		said := sound[int(start*audio.Rate):min(int(end*audio.Rate), len(sound))]
		utterances = append(utterances, utterance{
			corpus:  filepath.Base(filepath.Dir(path)),
			speaker: fields[3],
			text:    fields[5],
			sound:   said.Scaled(corpus.Level / said.RMS()),
		})
	}
	return utterances, nil
}

// surroundings are the held-out sounds that a word is heard among.
type surroundings struct {
	talk, noises, rooms []corpus.Sound
	random              *rand.Rand
}

func newSurroundings(utterances []utterance, random *rand.Rand) (*surroundings, error) {
	rooms, roomsErr := corpus.HeldOut("rooms")
	noise, noiseErr := corpus.HeldOut("noise")
	music, musicErr := corpus.HeldOut("music")
	s := &surroundings{
		rooms:  rooms,
		noises: slices.Concat(noise, music, []corpus.Sound{corpus.Hiss(10, random)}),
		random: random,
	}
	for _, u := range utterances {
		if u.corpus != "speechcommands" {
			s.talk = append(s.talk, u.sound)
		}
	}
	return s, errors.Join(roomsErr, noiseErr, musicErr)
}

func (s *surroundings) pick(sounds []corpus.Sound) corpus.Sound {
	return sounds[s.random.IntN(len(sounds))]
}

// padSeconds lie on each side of a word that is played.
const padSeconds = 0.5

// asExample returns a word as an example is recorded: near the microphone, and now and then in a room.
func (s *surroundings) asExample(word corpus.Sound) corpus.Sound {
	sound := slices.Concat(corpus.Silence(padSeconds), word.Trimmed(), corpus.Silence(padSeconds))
	if s.random.IntN(3) == 0 {
		sound = sound.In(s.pick(s.rooms))
	}
	return sound.Over(s.pick(s.noises), 25+25*s.random.Float64(), s.random)
}

// asClip returns a word as it may be heard in use: in quiet, in noise, over talk or within it.
func (s *surroundings) asClip(word corpus.Sound) corpus.Sound {
	sound := s.asExample(word)
	draw := s.random.Float64()
	switch {
	case draw < 0.2:
		return sound.Over(s.pick(s.noises), 3+12*s.random.Float64(), s.random)
	case draw < 0.35:
		return sound.Over(s.pick(s.talk), 4+10*s.random.Float64(), s.random)
	case draw < 0.5:
		pad := len(corpus.Silence(padSeconds))
		talk := make(corpus.Sound, len(sound)).Over(s.pick(s.talk), 0, s.random)
		return slices.Concat(talk[:pad], sound[pad:len(sound)-pad], talk[len(sound)-pad:])
	}
	return sound
}

// runningSpeech returns all the talk in stretches of a few minutes, a third of them over noise.
func (s *surroundings) runningSpeech() (stretches []corpus.Sound) {
	for some := range slices.Chunk(s.talk, 40) {
		stretch := slices.Concat(some...)
		if len(stretches)%3 == 2 {
			stretch = stretch.Over(s.pick(s.noises), 5+10*s.random.Float64(), s.random)
		}
		stretches = append(stretches, stretch)
	}
	return stretches
}
