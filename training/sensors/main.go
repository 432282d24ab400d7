// Command sensors fits the logistic regressions by which a word of events or of
// samples is accepted, and writes them into package sensor.
//
// It uses invented words, and the half of each corpus that the figures are not measured on.
// Run it after any change to that package or to the search.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/training/internal/regression"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// loneLeniency is how many times more untaught words are accepted if each word has one example.
const loneLeniency = 1.7

// kind is an input that has verdicts of its own.
type kind struct {
	name    string
	sources []source
	// The first gate is fitted on vocabularies of one word, and the second on larger ones.
	gates [2]gate
}

// gate says what one regression looks at besides the distance and the spread, and
// what share of the untaught words of each source it should accept.
type gate struct {
	measures []aligner.Measure
	accepts  float64
}

func run() error {
	random := rand.New(rand.NewPCG(1, 0))
	events, samples, err := readSources(random)
	if err != nil {
		return err
	}
	ofSamples := []aligner.Measure{aligner.Variety, aligner.Company}
	ofEvents := []aligner.Measure{aligner.Variety, aligner.Company, aligner.LogWarping, aligner.LogMismatch}
	rivals := []aligner.Measure{aligner.Rival, aligner.Cohort, aligner.Words}
	var variables []regression.Variable
	for _, k := range []kind{
		{"Events", events, [2]gate{{ofEvents, 0.06}, {slices.Concat(ofEvents, rivals), 0.065}}},
		// Random rhythms are often truly alike, so the second gate of theirs only refuses a close call.
		{"Rhythm", rhythmSources(random), [2]gate{{[]aligner.Measure{aligner.Length}, 0.03}, {rivals[:1], 0.5}}},
		{"Samples", samples, [2]gate{{ofSamples, 0.1}, {slices.Concat(ofSamples, rivals), 0.095}}},
	} {
		// A vocabulary in which no word has two examples has no spread.
		for _, examples := range [][]int{{2, 3, 3}, {1}} {
			v := regression.Variable{Name: "fitted" + k.name}
			if examples[0] == 1 {
				// Someone who has taught a word only once expects to be heard, more than to have it told from all else.
				v.Name += "Lone"
				k.gates[0].accepts *= loneLeniency
				k.gates[1].accepts *= loneLeniency
			}
			o := observe(k.sources, examples, random)
			if v.Verdict, err = k.fit(o); err != nil {
				return fmt.Errorf("%s: %w", v.Name, err)
			}
			k.report(v, o)
			variables = append(variables, v)
		}
	}
	return regression.Write("sensors", "sensor", variables...)
}

// fit returns the verdict. Each source's impostors are given the cost at which
// about the right share of them is accepted.
func (k *kind) fit(o *observations) (verdict aligner.Verdict, err error) {
	const rounds, leastCost, mostCost = 4, 0.2, 3
	for i, g := range k.gates {
		costs := slices.Repeat([]float64{1}, len(k.sources))
		var weights aligner.Measures
		for range rounds {
			var samples []regression.Sample
			for j, s := range k.sources {
				samples = o.appendSamples(samples, class{s.name, true, i == 0}, s.weight)
				samples = o.appendSamples(samples, class{s.name, false, i == 0}, s.weight*costs[j])
			}
			measures := append([]aligner.Measure{aligner.Constant, aligner.Distance, aligner.Spread}, g.measures...)
			measures = slices.DeleteFunc(measures, func(m aligner.Measure) bool {
				return !slices.ContainsFunc(samples, func(s regression.Sample) bool { return s.Measures[m] != 0 })
			})
			if weights, err = regression.Fit(samples, measures); err != nil {
				return nil, err
			}
			for j, s := range k.sources {
				excess := o.accepted(aligner.Verdict{weights}, class{s.name, false, i == 0}) / g.accepts
				costs[j] = min(max(costs[j]*min(max(excess, 0.5), 2), leastCost), mostCost)
			}
		}
		verdict = append(verdict, weights)
	}
	// With one word the second gate has no rival to weigh, so it stands open.
	verdict[aligner.OtherWord][aligner.Alone] = 5
	return verdict, nil
}

// report prints what a verdict accepts of the utterances that it was fitted on.
func (k *kind) report(v regression.Variable, o *observations) {
	accepted := func(c class) float64 { return 100 * o.accepted(v.Verdict, c) }
	fmt.Printf("%s: taught and untaught words accepted, with one word and with more\n", v.Name)
	for _, s := range k.sources {
		fmt.Printf("%12s %3.0f%% %3.0f%%   %3.0f%% %3.0f%%\n", s.name,
			accepted(class{s.name, true, true}), accepted(class{s.name, false, true}),
			accepted(class{s.name, true, false}), accepted(class{s.name, false, false}))
	}
}
