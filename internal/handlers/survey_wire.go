package handlers

import (
	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/survey"
)

type analysisView struct {
	Count            int                   `json:"count"`
	Load             float64               `json:"load"`
	ProcessingGainDB *float64              `json:"processing_gain_db"`
	Orthogonal       bool                  `json:"orthogonal"`
	Exact            bool                  `json:"exact"`
	Sampled          int                   `json:"sampled"`
	ClosestPair      *[2]string            `json:"closest_pair"`
	MinDistance      *int                  `json:"min_distance"`
	CorrectableBits  *int                  `json:"correctable_bits"`
	CrossCorrelation *crossCorrelationView `json:"cross_correlation"`
	Skew             *skewView             `json:"skew"`
}

type crossCorrelationView struct {
	Max  float64 `json:"max"`
	Mean float64 `json:"mean"`
	RMS  float64 `json:"rms"`
}

type skewView struct {
	Ones     float64 `json:"ones"`
	MeanBias float64 `json:"mean_bias"`
	MaxBias  float64 `json:"max_bias"`
}

func viewAnalysis(a survey.Analysis) analysisView {
	return analysisView{
		Count:            a.Count,
		Load:             a.Load,
		ProcessingGainDB: a.ProcessingGainDB,
		Orthogonal:       a.Orthogonal,
		Exact:            a.Exact,
		Sampled:          a.Sampled,
		ClosestPair:      a.ClosestPair,
		MinDistance:      a.MinDistance,
		CorrectableBits:  a.CorrectableBits,
		CrossCorrelation: (*crossCorrelationView)(a.CrossCorrelation),
		Skew:             (*skewView)(a.Skew),
	}
}

type simulationRequest struct {
	Noise  survey.Noise `json:"noise"`
	Levels []float64    `json:"levels"`
	Trials *int         `json:"trials"`
	Seed   int64        `json:"seed"`
	recallOptions
}

func (r simulationRequest) plan() survey.Plan {
	return survey.Plan{Noise: r.Noise, Levels: r.Levels, Trials: r.Trials, Seed: r.Seed}
}

type levelLine struct {
	Type       string                 `json:"type"`
	Level      float64                `json:"level"`
	Trials     int                    `json:"trials"`
	Recalled   float64                `json:"recalled"`
	Outcomes   map[memory.Outcome]int `json:"outcomes"`
	Iterations *iterationsView        `json:"iterations"`
}

type iterationsView struct {
	Min    int     `json:"min"`
	Median int     `json:"median"`
	Mean   float64 `json:"mean"`
	Max    int     `json:"max"`
}

func viewLevel(level survey.Level) levelLine {
	return levelLine{
		Type:       "level",
		Level:      level.Level,
		Trials:     level.Trials,
		Recalled:   level.Recalled,
		Outcomes:   level.Outcomes,
		Iterations: (*iterationsView)(level.Iterations),
	}
}

// simulationEnd tells a whole stream from one that was cut.
type simulationEnd struct {
	Type string `json:"type"`
}
