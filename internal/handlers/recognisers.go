package handlers

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/store"
)

const recogniserPath = "/v1/recognisers/{name}"

func (s *Server) recogniserRoutes() []route {
	return []route{
		{method: http.MethodGet, pattern: "/v1/recognisers", access: reader, handle: s.listRecognisers},
		{method: http.MethodGet, pattern: recogniserPath, access: reader, handle: s.getRecogniser},
		{method: http.MethodPut, pattern: recogniserPath, handle: s.putRecogniser},
		{method: http.MethodPatch, pattern: recogniserPath, handle: s.patchRecogniser},
		{method: http.MethodDelete, pattern: recogniserPath, handle: s.deleteRecogniser},
	}
}

type recogniserView struct {
	Name            string        `json:"name"`
	Input           store.Input   `json:"input"`
	Channels        int           `json:"channels,omitzero"`
	Rate            float64       `json:"rate,omitzero"`
	Columns         []string      `json:"columns,omitempty"`
	Resolution      float64       `json:"resolution,omitzero"` // only for events
	Threshold       float64       `json:"threshold"`
	Phrases         phrasesView   `json:"phrases,omitempty"`
	Wake            *wakeView     `json:"wake,omitzero"`
	Words           []wordView    `json:"words"` // in the order of their bytes
	CounterExamples []exampleView `json:"counter_examples"`
}

type wordView struct {
	Word      string         `json:"word"`
	Threshold *float64       `json:"threshold,omitzero"`
	Metadata  jsontext.Value `json:"metadata,omitempty"`
	Examples  []exampleView  `json:"examples"` // in the order taught
}

type exampleView struct {
	ID    string  `json:"id"`
	Start float64 `json:"start"` // of the part kept, in seconds on the clip's clock
	End   float64 `json:"end"`
}

type recogniserList struct {
	Recognisers []recogniserView `json:"recognisers"`
}

func viewRecogniser(r *store.Recogniser) recogniserView {
	byWord := map[string][]exampleView{}
	for _, e := range r.Examples {
		byWord[e.Word] = append(byWord[e.Word], viewExample(e))
	}
	view := recogniserView{
		Name:            r.Name,
		Input:           r.Input(),
		Channels:        r.Settings.Channels,
		Rate:            r.Settings.Rate,
		Columns:         r.Columns,
		Resolution:      r.Settings.Resolution,
		Threshold:       *cmp.Or(r.Rules.Threshold, new(recogniser.DefaultThreshold)),
		Phrases:         viewPhrases(r.Rules.Phrases),
		Wake:            viewWake(r.Rules.Wake),
		CounterExamples: byWord[""],
	}
	delete(byWord, "")
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		view.Words = append(view.Words, viewWord(r, word, byWord[word]))
	}
	return view
}

func viewWord(r *store.Recogniser, word string, examples []exampleView) wordView {
	own := r.Rules.Words[word]
	return wordView{Word: word, Threshold: own.Threshold, Metadata: own.Metadata, Examples: examples}
}

func viewExample(e *store.Example) exampleView {
	return exampleView{ID: e.ID, Start: e.Start, End: e.End}
}

// recogniser returns the recogniser that the path names.
func (s *Server) recogniser(r *request) (*store.Recogniser, error) {
	return s.store.Recogniser(r.Context(), r.resource)
}

func (s *Server) listRecognisers(r *request) (response, error) {
	recognisers, err := s.store.Recognisers(r.Context())
	if err != nil {
		return nil, err
	}
	var list recogniserList
	for _, stored := range recognisers {
		list.Recognisers = append(list.Recognisers, viewRecogniser(stored))
	}
	return ok(list), nil
}

func (s *Server) getRecogniser(r *request) (response, error) {
	stored, err := s.recogniser(r)
	if err != nil {
		return nil, err
	}
	return ok(viewRecogniser(stored)), nil
}

func (s *Server) putRecogniser(r *request) (response, error) {
	given, err := s.readRecogniserSettings(r)
	if err != nil {
		return nil, err
	}
	settings, err := given.over(recogniser.Rules{})
	if err != nil {
		return nil, err
	}
	stored, created, err := s.store.PutRecogniser(r.Context(), r.resource, settings)
	if err != nil {
		return nil, err
	}
	return okOrCreated(created, viewRecogniser(stored)), nil
}

func (s *Server) patchRecogniser(r *request) (response, error) {
	given, err := s.readRecogniserSettings(r)
	if err != nil {
		return nil, err
	}
	stored, err := s.store.ChangeRecogniser(r.Context(), r.resource,
		func(old *store.Recogniser) (store.RecogniserSettings, error) { return given.over(old.Rules) })
	if err != nil {
		return nil, err
	}
	return ok(viewRecogniser(stored)), nil
}

func (s *Server) deleteRecogniser(r *request) (response, error) {
	return noContent, s.store.DeleteRecogniser(r.Context(), r.resource)
}
