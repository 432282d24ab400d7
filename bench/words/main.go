// Command words measures the coincidence model through HTTP: its errors and its
// speed beside tuned DTW, and its default threshold. It needs sox.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
)

var (
	only = flag.String("only", "errors,threshold,events,speed", "the parts to run")
	peer = flag.String("peer", harness.Data(filepath.Join("..", "trials")), "the folder that holds the peer's dtw.py")
)

// suite is what the parts share.
type suite struct {
	server           *harness.Server
	scratch          string // a folder for altered recordings
	digits, commands []speech.Recording
}

func main() {
	harness.Main(func(ctx context.Context) (err error) {
		var s suite
		if s.digits, err = speech.Corpus("digits"); err != nil {
			return err
		}
		if s.commands, err = speech.Corpus("commands"); err != nil {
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
		parts := map[string]func(context.Context) error{"errors": s.errors, "threshold": s.threshold, "events": s.events, "speed": s.speed}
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
func (s *suite) alter(ctx context.Context, how string, recordings []speech.Recording) (altered []speech.Recording, err error) {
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

// where returns the recordings that pass a test.
func where(recordings []speech.Recording, keep func(speech.Recording) bool) []speech.Recording {
	return slices.DeleteFunc(slices.Clone(recordings), func(r speech.Recording) bool { return !keep(r) })
}

// distinct lists, in order, the values that recordings have.
func distinct(recordings []speech.Recording, value func(speech.Recording) string) (values []string) {
	for _, r := range recordings {
		values = append(values, value(r))
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func word(r speech.Recording) string    { return r.Word }
func speaker(r speech.Recording) string { return r.Speaker }
