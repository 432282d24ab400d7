package handlers

import (
	"net/http"
	"time"

	"github.com/engram/engram/internal/engine/memory/codebook"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/survey"
)

func (s *Server) surveyRoutes() []route {
	return []route{
		{method: http.MethodGet, pattern: networkPath + "/analysis", access: reader, handle: s.analyseNetwork},
		{method: http.MethodPost, pattern: networkPath + "/simulations", access: reader, handle: s.simulate},
		{method: http.MethodPost, pattern: "/v1/codebooks", access: reader, handle: makeCodebook},
	}
}

func (s *Server) analyseNetwork(r *request) (response, error) {
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	if err := r.admit(survey.AnalysisCost(network.Codes)); err != nil {
		return nil, err
	}
	analysis, err := survey.Analyse(r.Context(), network.Codes)
	return ok(analysis), err
}

type simulationRequest struct {
	Noise  survey.Noise `json:"noise"`
	Levels []float64    `json:"levels"`
	Trials *int         `json:"trials"`
	Seed   int64        `json:"seed"`
	recallOptions
}

type levelLine struct {
	Type string `json:"type"`
	survey.Level
}

// simulationEnd tells a whole stream from one that was cut.
type simulationEnd struct {
	Type string `json:"type"`
}

func (s *Server) simulate(r *request) (response, error) {
	body, err := readJSON[simulationRequest](r)
	if err != nil {
		return nil, err
	}
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	c, err := s.newRecall(r, network, body.recallOptions, network.Defaults)
	if err != nil {
		return nil, err
	}
	plan := survey.Plan{Noise: body.Noise, Levels: body.Levels, Trials: body.Trials, Seed: body.Seed}
	simulation, err := survey.NewSimulation(c.Recaller, plan)
	if err != nil {
		return nil, err
	}
	if err := r.admit(simulation.Cost()); err != nil {
		return nil, err
	}
	return streamed(func(lines *lineWriter) error {
		err := simulation.Run(r.Context(), func(level survey.Level) error {
			return sendLine(lines, levelLine{Type: "level", Level: level})
		})
		if err != nil {
			return err
		}
		return sendLine(lines, simulationEnd{Type: "end"})
	}), nil
}

type codebookRequest struct {
	Length int `json:"length"`
	Count  int `json:"count"`
}

// codebookView can be posted, as it is, to a network's codes. Its codes have
// no ids, so they replace none that are there.
type codebookView struct {
	Codes []pattern.Spelling `json:"codes"`
}

func makeCodebook(r *request) (response, error) {
	body, err := readJSON[codebookRequest](r)
	if err != nil {
		return nil, err
	}
	if err := codebook.Check(body.Length, body.Count); err != nil {
		return nil, err
	}
	const perBit = 5 * time.Nanosecond
	if err := r.admit(time.Duration(body.Length*body.Count) * perBit); err != nil {
		return nil, err
	}
	// Each code is held as bits and as hex, beside a header for each.
	if err := r.memory.Grow(int64(body.Count * (body.Length*3/8 + 256))); err != nil {
		return nil, err
	}
	codes, err := codebook.New(r.Context(), body.Length, body.Count)
	if err != nil {
		return nil, err
	}
	view := codebookView{Codes: make([]pattern.Spelling, len(codes))}
	for i, code := range codes {
		view.Codes[i] = pattern.Spell(body.Length, code, nil)
	}
	return ok(view), nil
}
