package handlers

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/spiking"
	"github.com/engram/engram/internal/engine/recogniser/words"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/eventfile"
	"github.com/engram/engram/internal/store"
)

// The models of a recogniser.
const (
	coincidenceModel = "coincidence"
	spikingModel     = "spiking"
)

// listenQuery names the query parameters that say how to listen, and for what.
var listenQuery = []string{"model", "threshold", "words"}

func (s *Server) recogniseRoutes() []route {
	query := slices.Concat([]string{"seed", "lateral"}, listenQuery, rawQuery)
	return []route{
		{method: http.MethodPost, pattern: recogniserPath + "/recognise", access: reader, query: query, handle: s.recognise},
		{method: http.MethodPost, pattern: recogniserPath + "/recognise/trace", access: reader, query: query, handle: s.traceRecognition},
		{method: http.MethodPost, pattern: "/v1/features", access: reader, query: slices.Concat([]string{"front_end"}, rawQuery), handle: extractFeatures},
	}
}

type recognitionResult struct {
	Outcome    string          `json:"outcome"` // matched or no_match
	Match      *matchView      `json:"match,omitzero"`
	Candidates []wordCandidate `json:"candidates"` // every word listened for, best first
}

type matchView struct {
	Word  string  `json:"word"`
	Score float64 `json:"score"`
	Start float64 `json:"start"` // in seconds on the clip's clock
	End   float64 `json:"end"`
	Tempo float64 `json:"tempo"` // above 1 is faster than taught
}

type wordCandidate struct {
	Word  string  `json:"word"`
	Score float64 `json:"score"` // from 0 to 1
}

func viewMatch(m words.Match) matchView {
	return matchView{Word: m.Word, Score: shortScore(m.Score), Start: m.Start, End: m.End, Tempo: roundTo(m.Tempo, 4)}
}

// shortScore rounds down, so that a score shown is a threshold that the clip passes.
func shortScore(score float64) float64 { return math.Floor(score*1e4) / 1e4 }

func roundTo(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale) / scale
}

// recognition is a request to recognise a clip, read and ready to run.
type recognition struct {
	recogniser *store.Recogniser
	models     *store.Models
	model      string
	options    spiking.Options // the coincidence model takes the words.Options in them
	utterance  *words.Utterance
	began      time.Time
}

func (s *Server) readRecognition(r *request) (job recognition, err error) {
	if job.recogniser, err = s.recogniser(r); err != nil {
		return job, err
	}
	if job.model, job.options, err = modelOptions(r); err != nil {
		return job, err
	}
	if job.options.Options, err = listenOptions(r, job.recogniser); err != nil {
		return job, err
	}
	if job.utterance, job.began, err = readUtterance(r, job.recogniser.Settings, len(job.recogniser.Examples)); err != nil {
		return job, err
	}
	job.models, err = job.recogniser.Models()
	return job, err
}

func modelOptions(r *request) (model string, o spiking.Options, err error) {
	switch model = cmp.Or(r.query.Get("model"), coincidenceModel); {
	case model != coincidenceModel && model != spikingModel:
		return "", o, fault.Invalidf("query parameter model: must be %s or %s, not %.64q", coincidenceModel, spikingModel, model)
	case model == coincidenceModel && (r.query.Has("seed") || r.query.Has("lateral")):
		return "", o, fault.Invalidf("query parameters seed and lateral need model=%s", spikingModel)
	}
	if o.Seed, err = strconv.ParseUint(cmp.Or(r.query.Get("seed"), "0"), 10, 64); err != nil {
		return "", o, fault.Invalidf("query parameter seed: must be a whole number from 0 to %d", uint64(math.MaxUint64))
	}
	lateral, err := strconv.ParseBool(cmp.Or(r.query.Get("lateral"), "true"))
	if err != nil {
		return "", o, fault.Invalidf("query parameter lateral: must be true or false")
	}
	o.CutLateral = !lateral
	return model, o, nil
}

// listenOptions returns what the query says to listen for, over the recogniser's own threshold.
func listenOptions(r *request, recogniser *store.Recogniser) (o words.Options, err error) {
	if o.Threshold, err = r.queryFloat("threshold"); err != nil {
		return o, err
	}
	o.Threshold = cmp.Or(o.Threshold, recogniser.Threshold)
	if r.query.Has("words") {
		o.Words = splitWords(norm.NFC.String(r.query.Get("words")), recogniser)
	}
	return o, store.CheckThreshold(o.Threshold)
}

// splitWords cuts a list at its commas, except those within a taught word.
func splitWords(list string, recogniser *store.Recogniser) (listed []string) {
	var withCommas []string
	for _, e := range recogniser.Examples {
		if strings.Contains(e.Word, ",") {
			withCommas = append(withCommas, e.Word)
		}
	}
	for more := true; more; {
		list = strings.TrimSpace(list)
		word, _, _ := strings.Cut(list, ",")
		for _, taught := range withCommas {
			if rest, found := strings.CutPrefix(list, taught); found && len(taught) > len(word) && (rest == "" || rest[0] == ',') {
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
	var result words.Result
	if job.model == spikingModel {
		result, err = job.models.Spiking.Recognise(r.Context(), job.utterance, job.options)
	} else {
		result, err = job.models.Vocabulary.Recognise(r.Context(), job.utterance, job.options.Options)
	}
	if err != nil {
		return nil, err
	}
	return ok(s.concludeRecognition(job, result)), nil
}

// concludeRecognition counts a result and returns it as it is sent.
func (s *Server) concludeRecognition(job recognition, result words.Result) recognitionResult {
	view := recognitionResult{Outcome: "no_match"}
	if result.Match != nil {
		view.Outcome, view.Match = "matched", new(viewMatch(*result.Match))
	}
	for _, c := range result.Candidates {
		view.Candidates = append(view.Candidates, wordCandidate{Word: c.Word, Score: shortScore(c.Score)})
	}
	s.metrics.Recognition(job.recogniser.Name, job.model, view.Outcome, time.Since(job.began))
	return view
}

// frontEnd turns audio into events.
type frontEnd struct {
	channels int
	events   func(*words.Utterance) []features.Event
}

var frontEnds = map[string]frontEnd{
	"peaks": {features.Channels, (*words.Utterance).Events},
	"bands": {spiking.Channels, spiking.BandEvents},
}

func extractFeatures(r *request) (response, error) {
	chosen, known := frontEnds[cmp.Or(r.query.Get("front_end"), "peaks")]
	if !known {
		return nil, fault.Invalidf("query parameter front_end: must be peaks or bands, not %.64q", r.query.Get("front_end"))
	}
	u, _, err := readUtterance(r, words.Settings{}, 0)
	if err != nil {
		return nil, err
	}
	return ok(eventfile.NewDocument(chosen.channels, chosen.events(u))), nil
}
