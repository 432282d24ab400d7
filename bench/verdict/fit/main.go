// Command fit finds the verdict's constants, and prints them for verdict.Fitted.
// It searches round those in use, and stores no set on which bench/verdict reports.
// Run it as bench/run verdict/fit.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/memory/verdict"
)

var generations = flag.Int("generations", 60, "how long to search; 0 only tries the constants in use")

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	rng := rand.New(rand.NewPCG(25, 25))
	families, err := allFamilies(ctx, rng)
	if err != nil {
		return err
	}
	trials := make([][]trial, len(families))
	for i, f := range families {
		for _, set := range f.sets {
			t, err := newTrial(set)
			if err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
			trials[i] = append(trials[i], t)
		}
	}
	cost := func(constants verdict.Constants) (total float64) {
		for i, f := range families {
			total += matched(trials[i], constants).cost(f)
		}
		return total
	}
	best := evolve(ctx, rng, verdict.Fitted(), cost)

	table := harness.NewTable("The sets that were fitted on", "Stored", "Copies", "Strangers at 10%", "1%", "0.1%")
	for i, f := range families {
		s := matched(trials[i], best)
		cells := []string{f.name}
		for _, share := range append([]float64{s.copies}, s.strangers[:]...) {
			cells = append(cells, fmt.Sprintf("%.1f%%", 100*share))
		}
		table.Row(cells...)
	}
	fmt.Printf("\nThe cost is %.3f, and %.3f with the constants in use.\n\n", cost(best), cost(verdict.Fitted()))
	for field, value := range reflect.ValueOf(best).Fields() {
		fmt.Printf("%s: %.3g,\n", field.Name, value.Float())
	}
	return ctx.Err()
}

// evolve minimises a cost by differential evolution (Storn and Price, 1997). A member
// of the population is the logarithms of factors on the start, so no constant changes sign.
func evolve(ctx context.Context, rng *rand.Rand, start verdict.Constants, cost func(verdict.Constants) float64) verdict.Constants {
	const population, spread, step = 30, 0.1, 0.6
	constantsOf := func(member []float64) verdict.Constants {
		constants := start
		for i, logFactor := range member {
			field := reflect.ValueOf(&constants).Elem().Field(i)
			field.SetFloat(field.Float() * math.Exp(logFactor))
		}
		return constants
	}
	members, costs := make([][]float64, population), make([]float64, population)
	for i := range members {
		members[i] = make([]float64, reflect.TypeOf(start).NumField())
		for j := range members[i] {
			members[i][j] = spread * rng.NormFloat64() * float64(min(i, *generations, 1))
		}
		costs[i] = cost(constantsOf(members[i]))
	}
	for turn := 0; turn < *generations*population && ctx.Err() == nil; turn++ {
		i := turn % population
		best, a, b := members[floats.MinIdx(costs)], members[rng.IntN(population)], members[rng.IntN(population)]
		child := slices.Clone(members[i])
		for j := range child {
			if rng.Float64() < 0.9 {
				child[j] += step * (best[j] - child[j] + a[j] - b[j])
			}
		}
		if c := cost(constantsOf(child)); c < costs[i] {
			members[i], costs[i] = child, c
		}
	}
	return constantsOf(members[floats.MinIdx(costs)])
}
