package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/engram/engram/bench/internal/harness"
)

const (
	small    = "/v1/networks/small"
	interval = 2 * time.Millisecond // between the starts of paced requests
)

// writeOne returns a function that stores one new code in a network.
func writeOne(server *harness.Server, path string, client byte) func(context.Context) error {
	random := rand.NewChaCha8([32]byte{9, client})
	return func(ctx context.Context) error {
		_, err := server.JSON(ctx, "POST", path+"/codes", fmt.Sprintf(`{"codes":[{"hex":%q}]}`, randomHex(random)))
		return err
	}
}

func (b bench) smallWrites(ctx context.Context) error {
	table := harness.NewTable("Writes of one code", "Store", "Clients", "Writes a second", "p50", "p99")
	for _, kind := range b.stores() {
		server, _, err := kind.start(ctx)
		if err != nil {
			return err
		}
		defer server.Stop()
		for _, clients := range []int{1, 64} {
			const duration = 2 * time.Second
			var group errgroup.Group
			each, end := make([][]time.Duration, clients), time.Now().Add(duration)
			for client := range clients {
				group.Go(func() (err error) {
					done := func() bool { return time.Now().After(end) }
					each[client], err = repeat(ctx, writeOne(server, network, byte(clients+client)), 0, done)
					return err
				})
			}
			if err := group.Wait(); err != nil {
				return err
			}
			all := slices.Concat(each...)
			rate := float64(len(all)) / duration.Seconds()
			table.Row(kind.name, fmt.Sprint(clients), fmt.Sprintf("%.0f", rate),
				quantile(all, 0.5), quantile(all, 0.99))
		}
	}
	return nil
}

// repeat times a request again and again. With a pace, a request that held up
// later ones is charged to them too, as it would be to independent clients.
func repeat(
	ctx context.Context, request func(context.Context) error, pace time.Duration, done func() bool,
) (times []time.Duration, err error) {
	for !done() {
		start := time.Now()
		if err := request(ctx); err != nil {
			return nil, err
		}
		took := time.Since(start)
		times = append(times, took)
		for late := took - pace; pace > 0 && late > pace; late -= pace {
			times = append(times, late)
		}
		time.Sleep(pace - took)
	}
	return times, nil
}

func quantile(times []time.Duration, q float64) string {
	return harness.Duration(harness.Quantile(times, q))
}

// heavyWork is something that the server does beside the requests being timed.
type heavyWork struct {
	name           string
	prepare, while func() error
}

func (b bench) latencies(ctx context.Context) error {
	table := harness.NewTable(
		fmt.Sprintf("Requests to a network of 1,000 codes, beside heavy work on one of %d", *codeCount),
		"Store", "Meanwhile", "Recall p50", "Recall p99", "Write p50", "Write p99")
	for _, kind := range b.stores() {
		server, _, err := kind.start(ctx)
		if err != nil {
			return err
		}
		defer server.Stop()
		if _, err := server.JSON(ctx, "PUT", small, `{"length":256}`); err != nil {
			return err
		}
		if err := upload(ctx, server, "POST", small, codeFile(1_000, 2)); err != nil {
			return err
		}
		for i, work := range heavyWorks(ctx, server) {
			recalls, writes, err := timeBeside(ctx, server, work, byte(i))
			if err != nil {
				return fmt.Errorf("%s: %w", work.name, err)
			}
			table.Row(kind.name, work.name,
				quantile(recalls, 0.5), quantile(recalls, 0.99), quantile(writes, 0.5), quantile(writes, 0.99))
		}
	}
	return nil
}

func heavyWorks(ctx context.Context, server *harness.Server) []heavyWork {
	first, second := codeFile(*codeCount, 3), codeFile(*codeCount, 4)
	random := rand.NewChaCha8([32]byte{5})
	probes := make([]string, 10_000)
	for i := range probes {
		probes[i] = fmt.Sprintf(`{"hex":%q}`, randomHex(random))
	}
	batch := `{"probes":[` + strings.Join(probes, ",") + `]}`
	pause := func() error {
		time.Sleep(2 * time.Second)
		return nil
	}
	return []heavyWork{
		{"nothing", pause, pause},
		{"a bulk load", pause, func() error { return upload(ctx, server, "POST", network, first) }},
		{
			"a compaction",
			func() error { return upload(ctx, server, "PUT", network, second) },
			func() error { return awaitCompaction(ctx, server) },
		},
		{"a batch of 10,000 probes", pause, func() error {
			_, err := server.JSON(ctx, "POST", network+"/recall/batch", batch)
			return err
		}},
	}
}

var compacted = regexp.MustCompile(`engram_store_duration_seconds_count\{operation="compact"\} [1-9]`)

func awaitCompaction(ctx context.Context, server *harness.Server) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		time.Sleep(50 * time.Millisecond)
		if metrics, err := server.JSON(ctx, "GET", "/metrics", ""); err != nil || compacted.Match(metrics) {
			return err
		}
	}
}

func timeBeside(
	ctx context.Context, server *harness.Server, work heavyWork, seed byte,
) (recalls, writes []time.Duration, err error) {
	if err := work.prepare(); err != nil {
		return nil, nil, err
	}
	random := rand.NewChaCha8([32]byte{6, seed})
	recall := func(ctx context.Context) error {
		_, err := server.JSON(ctx, "POST", small+"/recall", fmt.Sprintf(`{"probe":{"hex":%q}}`, randomHex(random)))
		return err
	}
	working, finish := context.WithCancel(ctx)
	done := func() bool { return working.Err() != nil }
	var group errgroup.Group
	group.Go(func() (err error) {
		recalls, err = repeat(ctx, recall, interval, done)
		return err
	})
	group.Go(func() (err error) {
		writes, err = repeat(ctx, writeOne(server, small, seed), 10*interval, done)
		return err
	})
	group.Go(func() error {
		defer finish()
		return work.while()
	})
	err = group.Wait()
	return recalls, writes, err
}
