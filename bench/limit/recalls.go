package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/engram/engram/bench/internal/codes"
	"github.com/engram/engram/bench/internal/harness"
)

// traffic is some clients that each send some requests of some probes.
type traffic struct {
	name                      string
	clients, requests, probes int
	options                   string
}

func timeRecalls(ctx context.Context, table harness.Table, server *harness.Server, samples []string) error {
	rng := rand.New(rand.NewPCG(2, 2))
	const within = `,"max_distance":31`
	for _, t := range []traffic{
		{name: "Top 3, one client", clients: 1, requests: 20, probes: 1},
		{name: "Top 3, 32 clients", clients: 32, requests: 8, probes: 1},
		{name: "Top 3, batches of 128", clients: 1, requests: 3, probes: 128},
		{name: "Within 31, batches of 128, at first", clients: 1, requests: 20, probes: 128, options: within},
		{name: "The same, with the indexes that fit", clients: 1, requests: 5, probes: 128, options: within},
	} {
		probes := codes.Damaged(rng, samples, t.clients*t.requests*t.probes, 0.1)
		began := time.Now()
		if err := t.send(ctx, server, probes, len(samples)); err != nil {
			return err
		}
		table.Row(t.name, harness.Duration(time.Since(began)/time.Duration(len(probes)))+" a probe")
	}
	peak, err := server.PeakRSS()
	table.Row("Peak RAM", gigabytes(peak))
	return err
}

func (t traffic) send(ctx context.Context, server *harness.Server, probes []string, uploads int) error {
	var sending sync.WaitGroup
	failures := make([]error, t.clients)
	for client := range t.clients {
		sending.Go(func() {
			for request := 0; request < t.requests && failures[client] == nil; request++ {
				first := (client*t.requests + request) * t.probes
				failures[client] = t.recall(ctx, server, probes[first:first+t.probes], first, uploads)
			}
		})
	}
	sending.Wait()
	return errors.Join(failures...)
}

// recall checks that each probe finds its code: probe i is of the first code of upload i.
func (t traffic) recall(ctx context.Context, server *harness.Server, probes []string, first, uploads int) error {
	type answer struct {
		Results []struct {
			Candidates []struct {
				ID string `json:"id"`
			} `json:"candidates"`
		} `json:"results"`
	}
	body := codes.Batch(probes, t.options)
	got, err := harness.Decode[answer](server.JSON(ctx, http.MethodPost, network+"/recall/batch", body))
	for i, result := range got.Results {
		want := strconv.Itoa((first + i) % uploads * uploadCodes)
		if len(result.Candidates) == 0 || result.Candidates[0].ID != want {
			return fmt.Errorf("a probe of code %s found %v", want, result.Candidates)
		}
	}
	return err
}
