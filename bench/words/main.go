// Command words measures the default model through HTTP: its errors and its speed
// beside tuned DTW, its events and its phrases. It needs sox.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/testenv/corpus"
)

var only = flag.String("only", "errors,events,speed,phrases,sphinx", "the parts to run")

// suite is what the parts share.
type suite struct {
	server   *harness.Server
	scratch  string // a folder for altered recordings
	commands []corpus.Recording
}

func main() {
	harness.Main(func(ctx context.Context) (err error) {
		var s suite
		if s.commands, err = corpus.Named("commands"); err != nil {
			return err
		}
		if s.scratch, err = os.MkdirTemp("", "engram-words"); err != nil {
			return err
		}
		defer os.RemoveAll(s.scratch)
		if s.server, err = harness.Start(ctx, 1); err != nil {
			return err
		}
		defer s.server.Stop()
		parts := map[string]func(context.Context) error{
			"errors": s.errors, "events": s.events, "speed": s.speed, "phrases": s.phrases, "sphinx": s.sphinx,
		}
		for name := range strings.SplitSeq(*only, ",") {
			if parts[name] == nil {
				return fmt.Errorf("there is no part called %q", name)
			}
			if err := parts[name](ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// python runs one of this folder's scripts on one core, with JSON in and out.
func python[Out, In any](ctx context.Context, in In, script string, args ...string) (out Out, err error) {
	input, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	cmd := harness.Python(ctx, 1, filepath.Join("words", script), args...)
	cmd.Stdin = bytes.NewReader(input)
	return harness.Decode[Out](cmd.Output())
}

// alter returns copies of recordings that have been changed in one of alter.py's ways.
func (s *suite) alter(
	ctx context.Context, how string, recordings []corpus.Recording,
) (altered []corpus.Recording, err error) {
	folder, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, r := range recordings {
		paths = append(paths, r.Path)
	}
	made, err := python[[][]string](ctx, paths, "alter.py", how, folder)
	for i := range made {
		for _, path := range made[i] {
			altered = append(altered, recordings[i])
			altered[len(altered)-1].Path = path
		}
	}
	return altered, err
}

// deal returns one of so many hands.
func deal(recordings []corpus.Recording, hand, hands int) (dealt []corpus.Recording) {
	for i := hand; i < len(recordings); i += hands {
		dealt = append(dealt, recordings[i])
	}
	return dealt
}

func word(r corpus.Recording) string    { return r.Word }
func speaker(r corpus.Recording) string { return r.Speaker }
