package handlers

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/eventfile"
	"github.com/engram/engram/internal/store"
)

// listenQuery names the query parameters that say how to listen, and for what.
var listenQuery = []string{"model", "threshold", "words"}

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
	Outcome    string            `json:"outcome"` // matched or no_match
	Reason     recogniser.Reason `json:"reason,omitzero"`
	Match      *matchView        `json:"match,omitzero"`
	Candidates []wordCandidate   `json:"candidates"` // every word listened for, best first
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
	utterance  *recogniser.Utterance
	began      time.Time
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
	job.utterance, job.began, err = readUtterance(r, stored.Settings, len(stored.Examples))
	if err != nil {
		return job, err
	}
	job.vocabulary, err = stored.Vocabulary()
	return job, err
}

// listenOptions returns how the query says to listen, and for what.
func listenOptions(r *request, stored *store.Recogniser) (o recogniser.Options, err error) {
	o, err = modelOptions(r)
	if err != nil {
		return o, err
	}
	o.Threshold, err = r.queryFloat("threshold")
	if err != nil {
		return o, err
	}
	o.Rules = stored.Rules
	if r.query.Has("words") {
		o.Words = splitWords(norm.NFC.String(r.query.Get("words")), stored)
	}
	return o, store.CheckThreshold(o.Threshold)
}

func modelOptions(r *request) (o recogniser.Options, err error) {
	o.Model = cmp.Or(recogniser.Model(r.query.Get("model")), recogniser.Coincidence)
	switch {
	case o.Model != recogniser.Coincidence && o.Model != recogniser.Spiking:
		return o, fault.Invalidf("query parameter model: must be %s or %s, not %.64q",
			recogniser.Coincidence, recogniser.Spiking, o.Model)
	case o.Model != recogniser.Spiking && (r.query.Has("seed") || r.query.Has("lateral")):
		return o, fault.Invalidf("query parameters seed and lateral need model=%s", recogniser.Spiking)
	}
	o.Seed, err = strconv.ParseUint(cmp.Or(r.query.Get("seed"), "0"), 10, 64)
	if err != nil {
		return o, fault.Invalidf("query parameter seed: must be a whole number from 0 to %d", uint64(math.MaxUint64))
	}
	lateral, err := strconv.ParseBool(cmp.Or(r.query.Get("lateral"), "true"))
	if err != nil {
		return o, fault.Invalidf("query parameter lateral: must be true or false")
	}
	o.CutLateral = !lateral
	return o, nil
}

// splitWords cuts a list at its commas, except those within a taught word.
func splitWords(list string, stored *store.Recogniser) (listed []string) {
	var withCommas []string
	for _, e := range stored.Examples {
		if strings.Contains(e.Word, ",") {
			withCommas = append(withCommas, e.Word)
		}
	}
	for more := true; more; {
		list = strings.TrimSpace(list)
		word, _, _ := strings.Cut(list, ",")
		for _, taught := range withCommas {
			rest, found := strings.CutPrefix(list, taught)
			if found && len(taught) > len(word) && (rest == "" || rest[0] == ',') {
				word = taught
			}
		}
		listed = append(listed, strings.TrimSpace(word))
		list, more = strings.CutPrefix(list[len(word):], ",")
	}
	return listed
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
	return ok(s.concludeRecognition(job, result)), nil
}

// concludeRecognition counts a result and returns it as it is sent.
func (s *Server) concludeRecognition(job recognition, result recogniser.Result) recognitionResult {
	view := recognitionResult{Outcome: result.Outcome(), Reason: result.Reason}
	if result.Match != nil {
		view.Match = new(viewMatch(*result.Match))
	}
	for _, c := range result.Candidates {
		view.Candidates = append(view.Candidates, wordCandidate{Word: c.Word, Score: shortScore(c.Score)})
	}
	s.metrics.Recognition(job.name, string(job.options.Model), view.Outcome, time.Since(job.began))
	return view
}

func extractFeatures(r *request) (response, error) {
	frontEnd := cmp.Or(recogniser.FrontEnd(r.query.Get("front_end")), recogniser.Peaks)
	if frontEnd.Channels() == 0 {
		return nil, fault.Invalidf("query parameter front_end: must be %s or %s, not %.64q",
			recogniser.Peaks, recogniser.Bands, frontEnd)
	}
	u, _, err := readUtterance(r, recogniser.Settings{}, 0)
	if err != nil {
		return nil, err
	}
	return ok(eventfile.NewDocument(frontEnd.Channels(), u.Events(frontEnd))), nil
}
