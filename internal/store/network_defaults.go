package store

import (
	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/filter"
)

// defaultsRecord is how the log spells a network's defaults. Its JSON names are
// part of the store's format, and do not follow those of the API or the engine.
type defaultsRecord struct {
	TopK           *int            `json:"top_k,omitzero"`
	MaxFalseMatch  *float64        `json:"max_false_match,omitzero"`
	MaxDistance    *int            `json:"max_distance,omitzero"`
	MinCorrelation *float64        `json:"min_correlation,omitzero"`
	MinSimilarity  *float64        `json:"min_similarity,omitzero"`
	MaxShift       *int            `json:"max_shift,omitzero"`
	Filter         filter.Filter   `json:"filter,omitzero"`
	GroupBy        *string         `json:"group_by,omitzero"`
	Dynamics       *dynamicsRecord `json:"dynamics,omitzero"`
}

type dynamicsRecord struct {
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

func newDefaultsRecord(o memory.Options) defaultsRecord {
	return defaultsRecord{
		TopK:           o.TopK,
		MaxFalseMatch:  o.MaxFalseMatch,
		MaxDistance:    o.MaxDistance,
		MinCorrelation: o.MinCorrelation,
		MinSimilarity:  o.MinSimilarity,
		MaxShift:       o.MaxShift,
		GroupBy:        o.GroupBy,
		Filter:         o.Filter,
		Dynamics:       (*dynamicsRecord)(o.Dynamics),
	}
}

func (o defaultsRecord) options() memory.Options {
	return memory.Options{
		TopK:           o.TopK,
		MaxFalseMatch:  o.MaxFalseMatch,
		MaxDistance:    o.MaxDistance,
		MinCorrelation: o.MinCorrelation,
		MinSimilarity:  o.MinSimilarity,
		MaxShift:       o.MaxShift,
		GroupBy:        o.GroupBy,
		Filter:         o.Filter,
		Dynamics:       (*memory.Dynamics)(o.Dynamics),
	}
}
