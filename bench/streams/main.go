// Command streams measures live streams through HTTP: streams a core, delay,
// how long a change holds one up, and memory. bench/accuracy has their errors.
package main

import (
	"context"
	"errors"
	"flag"
	"slices"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/testenv/corpus"
	"github.com/engram/engram/internal/testenv/trial"
)

var hours = flag.Int("hours", 0, "measure only memory, over a stream of so many hours")

func main() { harness.Main(run) }

// suite is a server on one core, and read speech to play to it.
type suite struct {
	speech.Subject
	talk corpus.Sound
}

func run(ctx context.Context) error {
	talk, err := corpus.ReadAll("background/speech/*")
	if err != nil {
		return err
	}
	server, err := harness.Start(ctx, 1)
	if err != nil {
		return err
	}
	defer server.Stop()
	s := suite{speech.Subject{Server: server}, slices.Concat(talk...)}
	if *hours > 0 {
		return s.memory(ctx, *hours)
	}
	return errors.Join(s.speed(ctx), s.changes(ctx))
}

// wake teaches a phrase by its first few recordings. It returns a scene of the
// others, each after two seconds of talk and between pauses.
func (s suite) wake(ctx context.Context, phrase string) (*trial.Scene, error) {
	recordings, err := corpus.ReadAll("wakewords/" + phrase + "/*")
	if err != nil {
		return nil, err
	}
	var examples []trial.Example
	for _, recording := range recordings[:trial.WakeExamples] {
		examples = append(examples, trial.Example{Word: phrase, Sound: recording})
	}
	scene, between := &trial.Scene{}, len(corpus.Silence(2))
	for i, recording := range recordings[trial.WakeExamples:] {
		scene.Sound = append(scene.Sound, s.talk[i*between:][:between]...)
		scene.Add(trial.WithPauses(recording, 1))
	}
	return scene, s.Teach(ctx, examples)
}
