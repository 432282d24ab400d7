// Command jobs times whole jobs through HTTP and Wyoming, on a small input and
// a large one, each beside a peer or a floor. The server and the peers have one core.
package main

import (
	"context"
	"flag"
	"fmt"
	"regexp"

	"github.com/engram/engram/bench/internal/harness"
)

var only = flag.String("only", "", "run the groups whose titles match this regular expression")

// group is some jobs that share an input. Its title gives the two sizes.
type group struct {
	title        string
	small, large int
	run          func(s *session, size int)
}

var groups = []group{
	{"10k or 1M hashes of 256 bits", 10_000, 1_000_000, timeHashes},
	{"Duplicates among 10k or 500k hashes", 10_000, 500_000, timeDuplicateHashes},
	{"Duplicates among 1k or 20k embeddings", 1_000, 20_000, timeDuplicateEmbeddings},
	{"1k or 100k embeddings of 384 values", 1_000, 100_000, timeEmbeddings},
	{"4 or 40 words, from 20 examples each", 4, 40, timeWords},
}

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	table := harness.NewTable("Whole jobs, on one core", "Job", "Small", "Large", "Against, when large", "Its time")
	for _, g := range groups {
		if !wanted.MatchString(g.title) {
			continue
		}
		small, err := g.time(ctx, g.small)
		if err != nil {
			return err
		}
		large, err := g.time(ctx, g.large)
		if err != nil {
			return err
		}
		table.Row("**"+g.title+"**", "", "", "", "")
		for i, r := range large {
			table.Row(r.job, harness.Duration(small[i].ours), harness.Duration(r.ours),
				r.against, harness.Duration(r.theirs))
		}
	}
	return nil
}

func (g group) time(ctx context.Context, size int) ([]result, error) {
	s := newSession(ctx)
	defer s.close()
	g.run(s, size)
	if err := s.err(); err != nil {
		return nil, fmt.Errorf("%s, at %d: %w", g.title, size, err)
	}
	return s.results, nil
}
