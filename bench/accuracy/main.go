// Command accuracy runs the trials of speech recognition through HTTP, with default settings.
package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/testenv/trial"
)

var only = flag.String("only", "", "the parts to run, with commas between; all by default")

func main() {
	harness.Main(func(ctx context.Context) error {
		server, err := harness.Start(ctx, 1)
		if err != nil {
			return err
		}
		defer server.Stop()
		for _, part := range trial.Parts {
			if *only != "" && !slices.Contains(strings.Split(*only, ","), part.Name) {
				continue
			}
			if err := measure(ctx, part, speech.Subject{Server: server}); err != nil {
				return fmt.Errorf("%s: %w", part.Name, err)
			}
		}
		return nil
	})
}

func measure(ctx context.Context, part trial.Part, subject trial.Subject) error {
	run, err := part.Prepare(ctx)
	if err != nil {
		return err
	}
	figures, err := run(ctx, subject)
	table := harness.NewTable(part.Name, "Figure", "Measured")
	for _, f := range figures {
		table.Row(f.Name, f.String())
	}
	return err
}
