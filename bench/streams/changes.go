package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/testenv/corpus"
	"github.com/engram/engram/internal/testenv/trial"
)

// changes times how long a stream takes to answer a word while its recogniser is being changed.
func (s suite) changes(ctx context.Context) error {
	recordings, err := corpus.Named("commands")
	if err != nil {
		return err
	}
	var examples []trial.Example
	isExample := func(r corpus.Recording) bool { return r.Speaker == "s1" && r.Take < 3 }
	for _, r := range corpus.Where(recordings, isExample) {
		sound, err := corpus.Read(r.Path)
		if err != nil {
			return err
		}
		examples = append(examples, trial.Example{Word: r.Word, Sound: sound})
	}
	if err := s.Teach(ctx, examples[1:]); err != nil {
		return err
	}
	r := s.Recogniser()
	table := harness.NewTable("A stream on 40 words × 3, while the recogniser changes",
		"Change", "The request", "The stream's longest wait for a word")
	for _, c := range []struct {
		name, method, path string
		body               []byte
	}{
		{"None", http.MethodGet, "", nil},
		{"A counter-example of 31 minutes", http.MethodPost, "/counter-examples?" + speech.RawQuery, s.talk.Bytes()},
		{"Then an example", http.MethodPost, "/words/" + examples[0].Word + "/examples?" + speech.RawQuery,
			examples[0].Sound.Bytes()},
		{"Then a threshold", http.MethodPut, "", []byte(`{"threshold":0.45}`)},
	} {
		var took time.Duration
		longest, err := s.longestWait(ctx, examples[len(examples)-1].Sound, func() error {
			began := time.Now()
			_, err := r.Do(ctx, c.method, c.path, c.body)
			took = time.Since(began)
			return err
		})
		if err != nil {
			return err
		}
		table.Row(c.name, harness.Duration(took), harness.Duration(longest))
	}
	return nil
}

// longestWait sends a word again as soon as it is answered, from before a change until after it.
func (s suite) longestWait(
	ctx context.Context, word corpus.Sound, change func() error,
) (longest time.Duration, _ error) {
	const wordsAfter = 10
	body, microphone := io.Pipe()
	answers, ended, changed := make(chan struct{}, 1), make(chan error, 1), make(chan error, 1)
	go func() { ended <- s.Stream(ctx, body, func(hypothesis.Hypothesis) { answers <- struct{}{} }) }()
	said := append(word.Bytes(), corpus.Silence(1).Bytes()...)
	for i, after := 0, 0; after < wordsAfter; i++ {
		began := time.Now()
		if _, err := microphone.Write(said); err != nil {
			return 0, err
		}
		select {
		case <-answers:
		case err := <-ended:
			return 0, errors.Join(errors.New("the stream ended"), err)
		}
		if i == 0 {
			go func() { changed <- change() }()
			continue
		}
		longest = max(longest, time.Since(began))
		after += len(changed)
		time.Sleep(chunk)
	}
	return longest, errors.Join(microphone.Close(), <-ended, <-changed)
}
