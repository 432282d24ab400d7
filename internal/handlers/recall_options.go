package handlers

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
)

// recallOptions is how the API spells the options of a recall, and a network's defaults.
type recallOptions struct {
	TopK           *int             `json:"top_k,omitzero"`
	MaxFalseMatch  *float64         `json:"max_false_match,omitzero"`
	MaxDistance    *int             `json:"max_distance,omitzero"`
	MinCorrelation *float64         `json:"min_correlation,omitzero"`
	MinSimilarity  *float64         `json:"min_similarity,omitzero"`
	MaxShift       *int             `json:"max_shift,omitzero"`
	Filter         jsontext.Value   `json:"filter,omitzero"`
	GroupBy        *string          `json:"group_by,omitzero"`
	Dynamics       *dynamicsOptions `json:"dynamics,omitzero"`
}

type dynamicsOptions struct {
	Model           *memory.Model     `json:"model,omitzero"`
	Threshold       *memory.Threshold `json:"threshold,omitzero"`
	Gain            *float64          `json:"gain,omitzero"`
	StartGain       *float64          `json:"start_gain,omitzero"`
	AnnealRate      *float64          `json:"anneal_rate,omitzero"`
	SelfConnections *bool             `json:"self_connections,omitzero"`
	Update          *memory.Update    `json:"update,omitzero"`
	Seed            *int64            `json:"seed,omitzero"`
	Gate            *int              `json:"gate,omitzero"`
	Beta            *float64          `json:"beta,omitzero"`
	MaxIterations   *int              `json:"max_iterations,omitzero"`
}

func viewOptions(o memory.Options) recallOptions {
	view := recallOptions{
		TopK:           o.TopK,
		MaxFalseMatch:  o.MaxFalseMatch,
		MaxDistance:    o.MaxDistance,
		MinCorrelation: o.MinCorrelation,
		MinSimilarity:  o.MinSimilarity,
		MaxShift:       o.MaxShift,
		GroupBy:        o.GroupBy,
		Dynamics:       (*dynamicsOptions)(o.Dynamics),
	}
	if o.Filter != nil {
		view.Filter = jsontext.Value(o.Filter.String())
	}
	return view
}

func (o recallOptions) options(r *request) (memory.Options, error) {
	wanted, err := r.parseFilter(o.Filter)
	return memory.Options{
		TopK:           o.TopK,
		MaxFalseMatch:  o.MaxFalseMatch,
		MaxDistance:    o.MaxDistance,
		MinCorrelation: o.MinCorrelation,
		MinSimilarity:  o.MinSimilarity,
		MaxShift:       o.MaxShift,
		GroupBy:        o.GroupBy,
		Filter:         wanted,
		Dynamics:       (*memory.Dynamics)(o.Dynamics),
	}, err
}

// parseFilter reserves a filter's memory, and then reads it. It is nil if there is no text.
func (r *request) parseFilter(text jsontext.Value) (wanted filter.Filter, err error) {
	if len(text) == 0 {
		return nil, nil
	}
	if err := r.memory.Grow(filter.ParsedSize(text)); err != nil {
		return nil, err
	}
	err = jsonio.Unmarshal(text, &wanted)
	if err == nil {
		err = wanted.CheckBounds()
	}
	return wanted, fault.At(err, "filter")
}

// where returns the codes that pass a filter. One that has to read much
// metadata takes a turn of its own, before the request's other work has one.
func (r *request) where(codes *bank.Snapshot, wanted filter.Filter) (*bank.Snapshot, error) {
	if err := r.admit(codes.WhereCost(wanted)); err != nil {
		return nil, err
	}
	defer r.writer.turn.end()
	return codes.Where(r.Context(), wanted)
}
