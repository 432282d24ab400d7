package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/testenv/strangers"
)

// timeVerdict sets recalls among codes of some kind against recalls among
// random ones, for which nothing is learnt.
func timeVerdict(ctx context.Context, server *harness.Server) error {
	const codes, requests = 1_000, 5_000
	rng := rand.New(rand.NewPCG(2, 2))
	table := harness.NewTable("One recall among 1,000 codes", "Codes", "Random", "Of a kind", "Added")
	for _, c := range []struct {
		name string
		sets [2]strangers.Set
	}{
		{"256 bits", [2]strangers.Set{
			strangers.Repeated(rng, codes, 256, 1, 0.05),
			strangers.Repeated(rng, codes, 128, 2, 0.05),
		}},
		{"2,048 bits", [2]strangers.Set{
			strangers.Repeated(rng, codes, 2048, 1, 0.2),
			strangers.Repeated(rng, codes, 256, 8, 0.2),
		}},
		{"128 values", [2]strangers.Set{strangers.Clustered(rng, codes, 2*codes), strangers.Clustered(rng, codes, 20)}},
	} {
		var paths [2]string
		var times [2][]time.Duration
		for i, set := range c.sets {
			var err error
			if paths[i], err = (row{}).store(ctx, server, fmt.Sprint("timed", i), set); err != nil {
				return err
			}
		}
		for request := range requests {
			for i, set := range c.sets {
				body := `{"probe":{` + spell(set.Copies[request%len(set.Copies)]) + `}}`
				began := time.Now()
				if _, err := server.JSON(ctx, http.MethodPost, paths[i]+"/recall", body); err != nil {
					return err
				}
				times[i] = append(times[i], time.Since(began))
			}
		}
		random, learnt := harness.Quantile(times[0], 0.5), harness.Quantile(times[1], 0.5)
		extra := float64(learnt-random) / float64(random)
		table.Row(c.name, harness.Duration(random), harness.Duration(learnt), percent(extra))
	}
	return nil
}

// timeFilters sets the first recall with a filter against later ones.
func timeFilters(ctx context.Context, server *harness.Server) error {
	const tenants = 50
	rng := rand.New(rand.NewPCG(3, 3))
	table := harness.NewTable("A recall with a filter, among 50 tenants", "Each tenant's codes", "First use", "Later")
	for _, c := range []struct {
		name string
		set  strangers.Set
	}{
		{"5,000 of 256 bits", strangers.Repeated(rng, tenants*5000, 128, 2, 0.05)},
		{"300 of 2,048 bits", strangers.Repeated(rng, tenants*300, 256, 8, 0.05)},
		{"300 of 512 values", strangers.People(rng, tenants*30, 10)},
	} {
		c.set.Groups = make([]int, len(c.set.Stored))
		for i := range c.set.Groups {
			c.set.Groups[i] = i % tenants
		}
		path, err := row{}.store(ctx, server, "tenants", c.set)
		if err != nil {
			return err
		}
		var times [2][]time.Duration
		for request := range 5 * tenants {
			body := fmt.Sprintf(`{"probe":{%s},"group_by":"","filter":{"group":%d}}`, spell(c.set.Copies[request]), request%tenants)
			began := time.Now()
			if _, err := server.JSON(ctx, http.MethodPost, path+"/recall", body); err != nil {
				return err
			}
			use := min(request/tenants, 1)
			times[use] = append(times[use], time.Since(began))
		}
		table.Row(c.name, harness.Duration(harness.Quantile(times[0], 0.5)), harness.Duration(harness.Quantile(times[1], 0.5)))
	}
	return nil
}
