package spiking

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/words"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Options adjust one recognition. The threshold is that of the gamma cells.
type Options struct {
	words.Options
	Seed       uint64 // of the cells' starting potentials and noise
	CutLateral bool   // leave out the lateral connections
}

func (o Options) threshold() float64 { return *cmp.Or(o.Threshold, new(words.DefaultThreshold)) }

// Network has a column for each example in a vocabulary, and none for its
// counter-examples. Any number of goroutines may use it.
type Network struct {
	vocabulary *words.Vocabulary
	columns    func() []*column
}

// New returns the network for a vocabulary. It is wired on first use.
func New(v *words.Vocabulary) *Network {
	n := &Network{vocabulary: v}
	n.columns = sync.OnceValue(n.wire)
	return n
}

func (n *Network) wire() (columns []*column) {
	for e := range n.vocabulary.Examples() {
		if e.Word == "" {
			continue
		}
		if c := newColumn(e.Word, e.ID, n.eventsOf(e.Utterance)); c != nil {
			columns = append(columns, c)
		}
	}
	return columns
}

func (n *Network) eventsOf(u *words.Utterance) []features.Event {
	if n.vocabulary.Settings().Audio() {
		return BandEvents(u)
	}
	return u.Events()
}

// Recognise says which word an utterance is, if any. A word's score is the
// highest potential that one of its gamma cells reached.
func (n *Network) Recognise(ctx context.Context, u *words.Utterance, o Options) (words.Result, error) {
	h, err := n.hear(ctx, u, o)
	if err != nil {
		return words.Result{}, err
	}
	return h.result(), nil
}

// hearing is the network's answer to one utterance.
type hearing struct {
	events    []features.Event
	options   Options
	noise     *noise
	words     []string   // that are listened for, in order
	responses []response // best first
}

func (n *Network) hear(ctx context.Context, u *words.Utterance, o Options) (*hearing, error) {
	listening, err := n.vocabulary.Listening(o.Options)
	if err != nil {
		return nil, err
	}
	h := &hearing{events: n.eventsOf(u), options: o, noise: newNoise(o.Seed), words: listening}
	if err := h.enlist(n.columns()); err != nil {
		return nil, err
	}
	if err := parallel.Do(ctx, len(h.responses), func(_, i int) { h.respond(ctx, &h.responses[i]) }); err != nil {
		return nil, err
	}
	slices.SortStableFunc(h.responses, func(a, b response) int {
		return cmp.Or(cmp.Compare(b.peak, a.peak), cmp.Compare(a.column.word, b.column.word))
	})
	return h, nil
}

// enlist picks the columns that listen, and refuses work that is past the limit.
func (h *hearing) enlist(columns []*column) error {
	steps := 0.0
	for _, c := range columns {
		if _, listens := slices.BinarySearch(h.words, c.word); !listens {
			continue
		}
		if steps += c.mostSteps(h.events); steps > limits.SpikingSteps {
			return fault.New(fault.TooLarge, "model: spiking would take more than %d steps: send fewer events, or listen for fewer words", limits.SpikingSteps)
		}
		h.responses = append(h.responses, response{column: c})
	}
	if len(h.responses) == 0 && len(h.words) > 0 {
		return fault.Invalidf("model: spiking needs an example whose events are spread in time and over at least %d channels", MinRows)
	}
	return nil
}

func (h *hearing) result() words.Result {
	var r words.Result
	ranked := map[string]bool{}
	rank := func(word string, score float64) {
		if !ranked[word] {
			ranked[word] = true
			r.Candidates = append(r.Candidates, words.Candidate{Word: word, Score: score})
		}
	}
	for _, response := range h.responses {
		rank(response.column.word, score(response.peak))
	}
	for _, word := range h.words { // those with no column
		rank(word, 0)
	}
	if len(h.responses) > 0 && h.fires(h.responses[0].peak) {
		r.Match = new(h.responses[0].match())
	}
	return r
}

// score puts gamma's potential on the scale from 0 to 1.
func score(potential float32) float64 { return min(float64(potential), 1) }

// fires reports whether a gamma cell fires at a potential.
func (h *hearing) fires(potential float32) bool {
	return potential > 0 && score(potential) >= h.options.threshold()
}
