package handlers

import (
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/recogniser"
)

func (s *Server) recogniseRoutes() []route {
	post := func(pattern string, query []string, handle handler) route {
		return route{method: http.MethodPost, pattern: pattern, access: reader, query: query, handle: handle}
	}
	query := slices.Concat([]string{"seed", "lateral"}, listenQuery, rawQuery)
	return []route{
		post(recogniserPath+"/recognise", query, s.recognise),
		post(recogniserPath+"/recognise/trace", query, s.traceRecognition),
		post("/v1/features", slices.Concat([]string{"front_end"}, rawQuery), extractFeatures),
	}
}

type recognitionResult struct {
	Outcome    string               `json:"outcome"` // matched or no_match
	Reason     recogniser.Reason    `json:"reason,omitzero"`
	Match      *matchView           `json:"match,omitzero"`
	Candidates []wordCandidate      `json:"candidates"` // every word listened for, best first
	Warnings   []recogniser.Warning `json:"warnings,omitempty"`
}

// matchView is a word, or a phrase and its words.
type matchView struct {
	Word     string         `json:"word,omitzero"`
	Phrase   string         `json:"phrase,omitzero"`
	Text     string         `json:"text,omitzero"`
	Score    float64        `json:"score"`
	Start    float64        `json:"start"` // in seconds on the clip's clock
	End      float64        `json:"end"`
	Tempo    *float64       `json:"tempo,omitzero"` // above 1 is faster than taught
	Metadata jsontext.Value `json:"metadata,omitempty"`
	Words    []matchView    `json:"words,omitzero"`
}

type wordCandidate struct {
	Word  string  `json:"word"`
	Score float64 `json:"score"` // from 0 to 1
}

func viewMatch(m recogniser.Match) matchView {
	view := matchView{
		Word:     m.Word,
		Phrase:   m.Phrase,
		Score:    shortScore(m.Score),
		Start:    m.Start,
		End:      m.End,
		Metadata: m.Metadata,
	}
	if m.Phrase == "" {
		view.Tempo = new(roundTo(m.Tempo, 4))
		return view
	}
	view.Text = m.Text()
	for _, word := range m.Words {
		view.Words = append(view.Words, viewMatch(word))
	}
	return view
}

// shortScore rounds a score down to four decimals, so that the clip passes a threshold
// set to the score shown.
func shortScore(score float64) float64 { return math.Floor(score*1e4) / 1e4 }

func roundTo(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale) / scale
}

// recognition is a request to recognise a clip, read and ready to run.
type recognition struct {
	name       string
	vocabulary *recogniser.Vocabulary
	options    recogniser.Options
	heardClip
}

func (s *Server) readRecognition(r *request) (job recognition, err error) {
	stored, err := s.recogniser(r)
	if err != nil {
		return job, err
	}
	job.name = stored.Name
	job.options, err = listenOptions(r, stored)
	if err != nil {
		return job, err
	}
	job.heardClip, err = readUtterance(r, stored)
	if err != nil {
		return job, err
	}
	job.vocabulary, err = stored.Vocabulary()
	return job, err
}

func (s *Server) recognise(r *request) (response, error) {
	job, err := s.readRecognition(r)
	if err != nil {
		return nil, err
	}
	result, err := job.vocabulary.Recognise(r.Context(), job.utterance, job.options)
	if err != nil {
		return nil, err
	}
	return ok(s.concludeRecognition(r, job, result)), nil
}

// concludeRecognition counts a result and returns it as it is sent.
func (s *Server) concludeRecognition(r *request, job recognition, result recogniser.Result) recognitionResult {
	view := recognitionResult{Outcome: result.Outcome(), Reason: result.Reason}
	if result.Match != nil {
		view.Match = new(viewMatch(*result.Match))
	}
	for _, c := range result.Candidates {
		view.Candidates = append(view.Candidates, wordCandidate{Word: c.Word, Score: shortScore(c.Score)})
	}
	if result.Match == nil && result.Reason != recogniser.Silence {
		if signs := job.clip.Signs(r.Context()); signs.Unusual() {
			view.Warnings = rawWarning(signs.Match(r.Context(), job.vocabulary, job.options))
		}
	}
	s.metrics.Recognition(job.name, string(job.options.Model), view.Outcome, time.Since(job.began))
	return view
}
