package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/testenv/corpus"
)

const (
	recogniser    = "/v1/recognisers/bench"
	examplesAWord = 20
)

// vocabulary is recordings of some words.
type vocabulary struct {
	words  []string
	taught []request // each teaches one example
	clips  []request // each recognises a recording that is not taught
}

func readVocabulary(s *session, words int) vocabulary {
	recordings, err := corpus.Named("commands")
	s.check(err)
	var v vocabulary
	takes := map[string]int{}
	for _, r := range recordings {
		if takes[r.Word] == 0 && len(v.words) == words {
			break
		}
		file, err := os.ReadFile(r.Path)
		s.check(err)
		if takes[r.Word] == 0 {
			v.words = append(v.words, r.Word)
		}
		takes[r.Word]++
		if takes[r.Word] <= examplesAWord {
			v.taught = append(v.taught, post(recogniser+"/words/"+r.Word+"/examples", "%s", file))
		} else {
			v.clips = append(v.clips, post(recogniser+"/recognise", "%s", file))
		}
	}
	return v
}

// readTalk returns six minutes of read speech.
func readTalk(s *session) corpus.Sound {
	paths, err := corpus.Paths("background/speech/*")
	s.check(err)
	var talk corpus.Sound
	for _, path := range paths {
		sound, err := corpus.Read(path)
		s.check(err)
		talk = append(talk, sound...)
		if talk.Seconds() > 360 {
			return talk
		}
	}
	s.check(fmt.Errorf("the background speech has only %.0f s", talk.Seconds()))
	return nil
}

func raw(path string, sound corpus.Sound) request {
	return request{method: http.MethodPost, path: recogniser + path + "?" + speech.RawQuery, body: sound.Bytes()}
}

func timeWords(s *session, words int) {
	v := readVocabulary(s, words)
	talk := readTalk(s)
	if s.err() != nil {
		return
	}
	minute, rest := talk[:60*audio.Rate], talk[60*audio.Rate:360*audio.Rate]
	flags := []string{"--store", s.path("engram.db"), "--wyoming", "127.0.0.1:0", "--wyoming-recognisers", "bench"}
	s.start(flags...)
	s.send(put(recogniser, "{}"))

	clip := func(turn int) request { return v.clips[turn*7%len(v.clips)] }
	var teaching time.Duration
	for _, r := range v.taught {
		teaching += s.send(r)
	}
	plainClip := s.median(50, clip)
	s.report("Teach an example (mean)", teaching/time.Duration(len(v.taught)), "Recognising a clip", plainClip)
	s.start(flags...)
	s.report("The first clip after a restart", s.send(clip(0)), "Teaching them all", teaching)

	timeWyoming(s, minute)

	stream := always(raw("/stream", minute))
	plainStream := s.median(3, stream)
	for _, phrases := range []int{5, 100} {
		s.send(put(recogniser, v.phrases(phrases)))
		s.report(fmt.Sprintf("A clip, with %d phrases", phrases), s.median(50, clip), "No phrases", plainClip)
		streamed := s.median(3, stream)
		s.report(fmt.Sprintf("A minute's stream, with %d phrases", phrases), streamed, "No phrases", plainStream)
	}
	s.send(put(recogniser, `{"phrases":null}`))

	countered := s.send(raw("/counter-examples", rest))
	s.report("Teach a counter-example of five minutes", countered, "Five streams of a minute", 5*plainStream)
	s.report("A minute's stream, with that", s.median(3, stream), "Without it", plainStream)
}

// phrases returns settings with so many phrases: a word, and then up to three of four words.
func (v vocabulary) phrases(count int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := slices.Clone(v.words)
	phrases := make([]string, count)
	for i := range phrases {
		random.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		phrases[i] = fmt.Sprintf(`"p%d":[{"words":[%q]},{"words":["%s"],"max":3}]`,
			i, v.words[i%len(v.words)], strings.Join(words[:4], `","`))
	}
	return `{"phrases":{` + strings.Join(phrases, ",") + `}}`
}
