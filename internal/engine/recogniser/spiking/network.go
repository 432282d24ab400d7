package spiking

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Options adjust one recognition.
type Options struct {
	Words      []string // that are listened for, in order
	Threshold  float64  // of the gamma cells, whose spikes a trace shows
	Seed       uint64   // of the cells' starting potentials and noise
	CutLateral bool     // leave out the lateral connections
}

// Example is the events that teach a word.
type Example struct {
	ID, Word string
	Events   []features.Event // in order of time
}

// Network has a column for each example. Any number of goroutines may use it.
type Network struct{ columns []*column }

// New wires a network.
func New(examples []Example) *Network {
	n := &Network{}
	for _, e := range examples {
		if c := newColumn(e.Word, e.ID, e.Events); c != nil {
			n.columns = append(n.columns, c)
		}
	}
	return n
}

// Recognise returns a hypothesis for each word that is listened for, best first. A word's
// score is the highest potential that one of its gamma cells reached. Only the first has a span and a tempo.
func (n *Network) Recognise(ctx context.Context, events []features.Event, o Options) ([]hypothesis.Hypothesis, error) {
	t, err := n.hear(ctx, events, o)
	if err != nil {
		return nil, err
	}
	return t.hypotheses(), nil
}

// trial is the network's answer to one utterance.
type trial struct {
	events    []features.Event
	options   Options
	noise     *noise
	responses []response // best first
}

func (n *Network) hear(ctx context.Context, events []features.Event, o Options) (*trial, error) {
	t := &trial{events: events, options: o, noise: newNoise(o.Seed)}
	if err := t.selectColumns(n.columns); err != nil {
		return nil, err
	}
	if err := parallel.Do(ctx, len(t.responses), func(_, i int) { t.respond(ctx, &t.responses[i]) }); err != nil {
		return nil, err
	}
	slices.SortStableFunc(t.responses, func(a, b response) int {
		return cmp.Or(cmp.Compare(b.peak, a.peak), cmp.Compare(a.column.word, b.column.word))
	})
	return t, nil
}

// selectColumns picks the columns that listen, and refuses work that is past the limit.
func (t *trial) selectColumns(columns []*column) error {
	steps := 0.0
	for _, c := range columns {
		if _, listens := slices.BinarySearch(t.options.Words, c.word); !listens {
			continue
		}
		steps += c.mostSteps(t.events)
		if steps > limits.SpikingSteps {
			return fault.New(fault.TooLarge,
				"model: spiking would take more than %d steps: send fewer events, or listen for fewer words",
				limits.SpikingSteps)
		}
		t.responses = append(t.responses, response{column: c})
	}
	if len(t.responses) == 0 && len(t.options.Words) > 0 {
		return fault.Invalidf(
			"model: spiking needs an example whose events are spread in time and over at least %d channels", MinRows)
	}
	return nil
}

func (t *trial) hypotheses() (ranked []hypothesis.Hypothesis) {
	listed := map[string]bool{}
	rank := func(word string, score float64) {
		if !listed[word] {
			listed[word] = true
			ranked = append(ranked, hypothesis.Hypothesis{Word: word, Score: score})
		}
	}
	for _, response := range t.responses {
		rank(response.column.word, score(response.peak))
	}
	for _, word := range t.options.Words { // Some may have no column.
		rank(word, 0)
	}
	if len(t.responses) > 0 && t.responses[0].peak > 0 {
		ranked[0] = t.responses[0].match()
	}
	return ranked
}

// score puts gamma's potential on the scale from 0 to 1.
func score(potential float32) float64 { return min(float64(potential), 1) }

// fires reports whether a gamma cell fires at a potential.
func (t *trial) fires(potential float32) bool {
	return potential > 0 && score(potential) >= t.options.Threshold
}
