package handlers

import (
	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/bank"
)

// recallOptions is how the API spells the options of a recall, and a network's defaults.
type recallOptions struct {
	TopK           *int             `json:"top_k,omitzero"`
	MaxFalseMatch  *float64         `json:"max_false_match,omitzero"`
	MaxDistance    *int             `json:"max_distance,omitzero"`
	MinCorrelation *float64         `json:"min_correlation,omitzero"`
	Filter         bank.Filter      `json:"filter,omitzero"`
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
	return recallOptions{
		TopK:           o.TopK,
		MaxFalseMatch:  o.MaxFalseMatch,
		MaxDistance:    o.MaxDistance,
		MinCorrelation: o.MinCorrelation,
		Filter:         o.Filter,
		Dynamics:       (*dynamicsOptions)(o.Dynamics),
	}
}

func (o recallOptions) options() memory.Options {
	return memory.Options{
		TopK:           o.TopK,
		MaxFalseMatch:  o.MaxFalseMatch,
		MaxDistance:    o.MaxDistance,
		MinCorrelation: o.MinCorrelation,
		Filter:         o.Filter,
		Dynamics:       (*memory.Dynamics)(o.Dynamics),
	}
}
