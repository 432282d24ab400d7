package handlers

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

func (s *Server) exampleRoutes() []route {
	const (
		word     = recogniserPath + "/words/{word}"
		examples = word + "/examples"
		counter  = recogniserPath + "/counter-examples"
	)
	return []route{
		{method: http.MethodPut, pattern: word, handle: s.withWord(s.changeWord)},
		{method: http.MethodPatch, pattern: word, handle: s.withWord(s.changeWord)},
		{method: http.MethodDelete, pattern: word, handle: s.withWord(s.deleteWord)},
		{method: http.MethodPost, pattern: examples, query: rawQuery, handle: s.withWord(s.teach)},
		{method: http.MethodGet, pattern: examples + "/{id}", handle: s.withWord(s.getExample)},
		{method: http.MethodDelete, pattern: examples + "/{id}", handle: s.withWord(s.deleteExample)},

		{method: http.MethodPost, pattern: counter, query: rawQuery, handle: s.withNoWord(s.teach)},
		{method: http.MethodDelete, pattern: counter, handle: s.withNoWord(s.deleteWord)},
		{method: http.MethodGet, pattern: counter + "/{id}", handle: s.withNoWord(s.getExample)},
		{method: http.MethodDelete, pattern: counter + "/{id}", handle: s.withNoWord(s.deleteExample)},
	}
}

// wordHandler serves the examples of a word, or the counter-examples if that is empty.
type wordHandler func(r *request, stored *store.Recogniser, word string) (response, error)

func (s *Server) withWord(handle wordHandler) handler {
	return func(r *request) (response, error) {
		word, err := r.name("word")
		if err != nil {
			return nil, err
		}
		return s.handleWord(r, word, handle)
	}
}

func (s *Server) withNoWord(handle wordHandler) handler {
	return func(r *request) (response, error) { return s.handleWord(r, "", handle) }
}

func (s *Server) handleWord(r *request, word string, handle wordHandler) (response, error) {
	stored, err := s.recogniser(r)
	if err != nil {
		return nil, err
	}
	return handle(r, stored, word)
}

type examplesTaught struct {
	Word     string          `json:"word,omitzero"` // absent for counter-examples
	Created  int             `json:"created"`       // how many the recogniser did not have
	Examples []exampleTaught `json:"examples"`      // one for each clip, in the order sent
}

type exampleTaught struct {
	exampleView
	Warnings []recogniser.Warning `json:"warnings"`
}

// rawWarning makes a warning of a hint about raw audio, unless it is empty.
func rawWarning(hint string) []recogniser.Warning {
	if hint == "" {
		return nil
	}
	return []recogniser.Warning{{Code: clip.RawFormat, Message: hint}}
}

func (s *Server) teach(r *request, stored *store.Recogniser, word string) (response, error) {
	clips, err := readClips(r, stored.Columns, limits.ExamplesAtOnce)
	if err != nil {
		return nil, err
	}
	if stored.Settings.Audio() {
		clips, err = s.spoken(r.Context(), clips)
		if err != nil {
			return nil, err
		}
	}
	comparisons := len(clips) * (len(stored.Examples) + len(clips))
	if err := r.admit(clipsCost(clips, comparisons)); err != nil {
		return nil, err
	}
	room := s.store.ReserveFor(r.Context())
	defer room.Release()
	examples, err := decodeExamples(r.Context(), stored, word, clips, room)
	if err != nil {
		return nil, err
	}
	taught := examplesTaught{Word: word}
	stored, taught.Created, err = s.store.Teach(r.Context(), stored.Name, examples)
	if err != nil {
		return nil, err
	}
	taught.Examples, err = review(r.Context(), stored, examples)
	return okOrCreated(taught.Created > 0, taught), err
}

func decodeExamples(
	ctx context.Context, stored *store.Recogniser, word string, clips []sentClip, room *store.Reservation,
) ([]*store.Example, error) {
	examples := make([]*store.Example, len(clips))
	var bytes int64
	for i, c := range clips {
		var err error
		examples[i], err = store.NewExample(ctx, stored.Settings, word, c.Clip)
		if err != nil {
			return nil, c.place(err)
		}
		bytes += examples[i].Bytes()
		if err := room.Grow(bytes); err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return examples, nil
}

// review describes examples that have been taught, with their flaws.
func review(ctx context.Context, stored *store.Recogniser, examples []*store.Example) ([]exampleTaught, error) {
	vocabulary, err := stored.Vocabulary()
	if err != nil {
		return nil, err
	}
	views := make([]exampleTaught, len(examples))
	for i, e := range examples {
		warnings, err := vocabulary.Review(ctx, vocabulary.Example(e.ID))
		if err != nil {
			return nil, err
		}
		views[i].exampleView = viewExample(e)
		if e.Word != "" {
			signs := e.Clip.Signs(ctx)
			hint := signs.Doubt()
			if slices.ContainsFunc(warnings, func(w recogniser.Warning) bool { return w.Code == recogniser.UnlikeFellows }) {
				hint = cmp.Or(signs.Match(ctx, vocabulary, recogniser.Options{Words: []string{e.Word}}), hint)
			}
			views[i].Warnings = rawWarning(hint)
		}
		views[i].Warnings = append(views[i].Warnings, warnings...)
	}
	return views, nil
}

func (s *Server) deleteWord(r *request, stored *store.Recogniser, word string) (response, error) {
	return noContent, s.store.DeleteWord(r.Context(), stored.Name, word)
}

// getExample answers with the clip in a form that teaches the same example again.
func (s *Server) getExample(r *request, stored *store.Recogniser, word string) (response, error) {
	e, err := stored.Example(word, exampleID(r))
	if err != nil {
		return nil, err
	}
	return func(r *request) error { return r.write(http.StatusOK, e.Clip.MediaType(), e.Clip.Data) }, nil
}

func (s *Server) deleteExample(r *request, stored *store.Recogniser, word string) (response, error) {
	return noContent, s.store.DeleteExample(r.Context(), stored.Name, word, exampleID(r))
}

// exampleID returns the path's id. A UUID is the same in either case.
func exampleID(r *request) string { return strings.ToLower(r.param("id")) }
