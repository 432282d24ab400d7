package memory

import (
	"cmp"

	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/search"
)

// Model names a way of recalling.
type Model string

// The models.
const (
	ThreeLayer Model = "three_layer" // Figure 3, with the noise gate of section 4.4
	Hopfield   Model = "hopfield"    // Figure 2
	Projection Model = "projection"  // Kohonen's optimum matrix
	Dense      Model = "dense"       // a softmax over the bank
)

// Threshold names the response of a neuron to its input.
type Threshold string

// The thresholds.
const (
	Hard     Threshold = "hard"     // Figure 4
	Soft     Threshold = "soft"     // Figure 5: tanh(gain · input)
	Annealed Threshold = "annealed" // soft, with a gain that changes with time
	Linear   Threshold = "linear"   // none
)

// Update names the order in which neurons take their new states.
type Update string

// The orders of update.
const (
	Synchronous  Update = "synchronous"  // all at once (Little)
	Asynchronous Update = "asynchronous" // one by one, in a seeded random order (Hopfield)
)

// Options are the options of a recall, and a network's defaults for them.
// A nil field is one that was not given. The JSON names are those of the API and of the store's format.
type Options struct {
	// TopK is the number of candidates: 3, or with a bound all within it.
	TopK *int `json:"top_k,omitzero"`
	// MaxFalseMatch rejects a match whose false-match probability is greater.
	MaxFalseMatch *float64 `json:"max_false_match,omitzero"`
	// MaxDistance, MinCorrelation and MinSimilarity are inclusive bounds on the candidates.
	MaxDistance    *int     `json:"max_distance,omitzero"`
	MinCorrelation *float64 `json:"min_correlation,omitzero"`
	MinSimilarity  *float64 `json:"min_similarity,omitzero"`
	// MaxShift has each code tried at every cyclic shift up to this, either way.
	MaxShift *int `json:"max_shift,omitzero"`
	// Filter lets only the codes with such metadata take part.
	Filter filter.Filter `json:"filter,omitzero"`
	// GroupBy is a key of the metadata. Codes with the same value there are one thing. "" is none.
	GroupBy  *string   `json:"group_by,omitzero"`
	Dynamics *Dynamics `json:"dynamics,omitzero"`
}

// Dynamics choose the model and say how it iterates.
type Dynamics struct {
	Model     *Model     `json:"model,omitzero"`
	Threshold *Threshold `json:"threshold,omitzero"`
	// Gain is the slope of a soft or linear threshold, and an annealed one's last.
	Gain *float64 `json:"gain,omitzero"`
	// StartGain is an annealed threshold's first slope.
	StartGain *float64 `json:"start_gain,omitzero"`
	// AnnealRate is the share of the way to Gain that each iteration goes.
	AnnealRate *float64 `json:"anneal_rate,omitzero"`
	// SelfConnections keeps the diagonal of the matrix (equation 10, not 2).
	SelfConnections *bool   `json:"self_connections,omitzero"`
	Update          *Update `json:"update,omitzero"`
	// Seed fixes the order of asynchronous updates.
	Seed *int64 `json:"seed,omitzero"`
	// Gate is the number of channels that three_layer passes; 0 is all.
	Gate *int `json:"gate,omitzero"`
	// Beta is the sharpness of dense.
	Beta          *float64 `json:"beta,omitzero"`
	MaxIterations *int     `json:"max_iterations,omitzero"`
}

const (
	defaultTopK          = 3
	defaultMaxFalseMatch = 0.01
	defaultGate          = 4
	defaultAnnealRate    = 0.5
	defaultMaxIterations = 1_000
)

// Over returns o with whatever it leaves out taken from defaults.
func (o Options) Over(defaults Options) Options {
	o.TopK = cmp.Or(o.TopK, defaults.TopK)
	o.MaxFalseMatch = cmp.Or(o.MaxFalseMatch, defaults.MaxFalseMatch)
	o.MaxDistance = cmp.Or(o.MaxDistance, defaults.MaxDistance)
	o.MinCorrelation = cmp.Or(o.MinCorrelation, defaults.MinCorrelation)
	o.MinSimilarity = cmp.Or(o.MinSimilarity, defaults.MinSimilarity)
	o.MaxShift = cmp.Or(o.MaxShift, defaults.MaxShift)
	o.GroupBy = cmp.Or(o.GroupBy, defaults.GroupBy)
	o.Filter = o.Filter.Over(defaults.Filter)
	if o.Dynamics != nil && defaults.Dynamics != nil {
		o.Dynamics = new(o.Dynamics.over(*defaults.Dynamics))
	}
	o.Dynamics = cmp.Or(o.Dynamics, defaults.Dynamics)
	return o
}

// over leaves behind the defaults that belong to a model, a threshold or an
// order of update that d replaces.
func (d Dynamics) over(defaults Dynamics) Dynamics {
	d.MaxIterations = cmp.Or(d.MaxIterations, defaults.MaxIterations)
	d.Model = cmp.Or(d.Model, defaults.Model)
	if d.model() != defaults.model() {
		return d
	}
	d.SelfConnections = cmp.Or(d.SelfConnections, defaults.SelfConnections)
	d.Gate = cmp.Or(d.Gate, defaults.Gate)
	d.Beta = cmp.Or(d.Beta, defaults.Beta)
	d.Threshold = cmp.Or(d.Threshold, defaults.Threshold)
	if d.threshold() == defaults.threshold() {
		d.Gain = cmp.Or(d.Gain, defaults.Gain)
		d.StartGain = cmp.Or(d.StartGain, defaults.StartGain)
		d.AnnealRate = cmp.Or(d.AnnealRate, defaults.AnnealRate)
	}
	d.Update = cmp.Or(d.Update, defaults.Update)
	if d.update() == defaults.update() {
		d.Seed = cmp.Or(d.Seed, defaults.Seed)
	}
	return d
}

// Model returns the model that the options choose.
func (o Options) Model() Model { return o.dynamics().model() }

func (o Options) dynamics() Dynamics { return given(o.Dynamics, Dynamics{}) }

// channels returns how many of so many codes pass the gate, if there is one.
func (o Options) channels(codes int) int {
	d := o.dynamics()
	switch gate := given(d.Gate, defaultGate); {
	case d.model() != ThreeLayer:
		return 0
	case gate > 0:
		return min(gate, codes)
	}
	return codes
}

func (o Options) groupBy() string { return given(o.GroupBy, "") }

func (o Options) bounded() bool { return o.Query(0).Bounded() }

// Query asks for so many hits within the bounds. Of the two bounds on the score, a network takes only one.
func (o Options) Query(hits int) search.Query {
	return search.Query{
		TopK:        hits,
		MinScore:    cmp.Or(o.MinCorrelation, o.MinSimilarity),
		MaxDistance: o.MaxDistance,
		MaxShift:    given(o.MaxShift, 0),
	}
}

func (d Dynamics) model() Model { return given(d.Model, ThreeLayer) }

func (d Dynamics) update() Update { return given(d.Update, Synchronous) }

func (d Dynamics) threshold() Threshold {
	switch d.model() {
	case ThreeLayer:
		return given(d.Threshold, Annealed)
	case Dense:
		return given(d.Threshold, Linear)
	default:
		return given(d.Threshold, Hard)
	}
}

// given returns an option's value, or absent if it has none.
func given[T any](option *T, absent T) T {
	if option == nil {
		return absent
	}
	return *option
}
