// Command streams measures word spotting through HTTP: wake phrases and
// commands set into read speech, delay, streams a core, and memory.
package main

import (
	"context"
	"flag"

	"github.com/engram/engram/bench/internal/harness"
)

var (
	choices = flag.Int("choices", 5, "other choices of the five examples to try")
	hours   = flag.Int("hours", 0, "measure only memory, over a stream of so many hours")
)

func main() { harness.Main(run) }

// suite is a server on one core, and the sounds to play to it.
type suite struct {
	server *harness.Server
	*corpus
}

func run(ctx context.Context) error {
	c, err := loadCorpus()
	if err != nil {
		return err
	}
	server, err := harness.Start(ctx, 1, "--max-streams", "1000")
	if err != nil {
		return err
	}
	defer server.Stop()
	s := suite{server, c}
	if *hours > 0 {
		return s.memory(ctx, *hours)
	}
	for _, part := range []func(context.Context) error{s.defaults, s.curves, s.otherChoices, s.counterExamples, s.commands, s.speed} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return nil
}
