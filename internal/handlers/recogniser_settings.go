package handlers

import (
	"bytes"
	"cmp"
	"reflect"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

// recogniserSettings is the body of a PUT or a PATCH.
type recogniserSettings struct {
	Input      *store.Input           `json:"input"`
	Channels   *int                   `json:"channels"`
	Rate       *float64               `json:"rate"`
	Columns    clearable[[]string]    `json:"columns"`
	Resolution *float64               `json:"resolution"`
	Threshold  clearable[float64]     `json:"threshold"`
	Phrases    clearable[phrasesView] `json:"phrases"`
	Wake       clearable[wakeView]    `json:"wake"`

	// These set nothing. They are taken so that the answer to a GET can be sent back.
	Name            string        `json:"name"`
	Words           []wordView    `json:"words"`
	CounterExamples []exampleView `json:"counter_examples"`
}

// readRecogniserSettings reads a body that may be empty, or as large as the answer to a GET.
func (s *Server) readRecogniserSettings(r *request) (recogniserSettings, error) {
	given, err := readSettings[recogniserSettings](r, limits.JSONBodyBytes)
	if err != nil {
		return given, err
	}
	if stored, err := s.store.LocalRecogniser(r.resource); err == nil {
		return given, checkWordsUnchanged(given.Words, stored)
	}
	return given, nil
}

// checkWordsUnchanged refuses a list in which a word's own settings have been edited,
// since the edit would be lost.
func checkWordsUnchanged(listed []wordView, stored *store.Recogniser) error {
	for _, w := range listed {
		metadata, err := codefile.NormalMetadata(w.Metadata)
		if err != nil {
			return fault.At(err, "words: %.200q", w.Word)
		}
		own := stored.Rules.Words[w.Word]
		changed := !reflect.DeepEqual(w.Threshold, own.Threshold) || !bytes.Equal(metadata, own.Metadata)
		if changed && stored.Knows(w.Word) {
			return fault.New(fault.Conflict, "words: %q has another threshold or other metadata; "+
				"leave words out, and change a word by its own path, …/words/{word}", w.Word)
		}
	}
	return nil
}

// over returns the settings as the store takes them. Their phrases and wake
// setting are merged into those of base, as a JSON merge patch is (RFC 7396).
func (given recogniserSettings) over(base recogniser.Rules) (s store.RecogniserSettings, err error) {
	s = store.RecogniserSettings{
		Input:      given.Input,
		Channels:   given.Channels,
		Rate:       given.Rate,
		Resolution: given.Resolution,
	}
	if given.Columns.given {
		s.Columns, err = cleanColumns(*cmp.Or(given.Columns.value, new([]string)))
		if err != nil {
			return s, err
		}
	}
	if given.Threshold.given {
		s.Threshold = cmp.Or(given.Threshold.value, new(recogniser.DefaultThreshold))
	}
	if given.Phrases.given {
		s.Phrases, err = given.Phrases.value.over(base.Phrases)
		if err != nil {
			return s, err
		}
	}
	if given.Wake.given {
		s.Wake, err = given.Wake.value.over(base.Wake)
	}
	return s, err
}

// cleanColumns checks the names of columns as those of words are checked.
func cleanColumns(names []string) (*[]string, error) {
	seen := map[string]bool{}
	for i, name := range names {
		if _, err := cleanName(name); err != nil {
			return nil, fault.At(err, "columns[%d]", i)
		}
		if seen[name] {
			return nil, fault.Invalidf("columns: %q is named twice", name)
		}
		seen[name] = true
	}
	return &names, nil
}
