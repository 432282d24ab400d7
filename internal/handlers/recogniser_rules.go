package handlers

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/store"
)

// defaultWakeSeconds is how long a wake word lasts unless the setting says otherwise.
const defaultWakeSeconds = 5

// clearable is a setting that null clears, and that stays as it is when it is left out.
type clearable[T any] struct {
	given bool
	value *T // nil if it was null
}

// UnmarshalJSONFrom notes that the setting was given.
func (c *clearable[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	c.given = true
	return json.UnmarshalDecode(dec, &c.value)
}

type stepView struct {
	Words []string `json:"words"`
	Min   *int     `json:"min"` // 1 by default
	Max   *int     `json:"max"` // 1 by default, or min if that is more
}

type phrasesView map[string][]stepView

type wakeView struct {
	Words   []string `json:"words"`
	Seconds *float64 `json:"seconds"`
}

// cleanWords normalises words as names in a path are, and drops repeats.
func cleanWords(words []string) ([]string, error) {
	seen := map[string]bool{}
	clean := make([]string, 0, len(words))
	for _, word := range words {
		word, err := cleanName(word)
		if err != nil {
			return nil, fault.At(err, "words")
		}
		if !seen[word] {
			seen[word] = true
			clean = append(clean, word)
		}
	}
	return clean, nil
}

// phrases returns the setting as the store takes it. A nil view clears it.
func (v *phrasesView) phrases() (*phrase.Set, error) {
	set := phrase.Set{}
	if v == nil {
		return &set, nil
	}
	for given, steps := range *v {
		name, err := cleanName(given)
		if err != nil {
			return nil, fault.At(err, "phrases: the name %.200q", given)
		}
		if _, taken := set[name]; taken {
			return nil, fault.Invalidf("phrases: the name %q is given twice, in different spellings", name)
		}
		set[name] = make([]phrase.Step, len(steps))
		for i, step := range steps {
			words, err := cleanWords(step.Words)
			if err != nil {
				return nil, fault.At(err, "phrases: %q, step %d", name, i+1)
			}
			least := *cmp.Or(step.Min, new(1))
			most := *cmp.Or(step.Max, new(max(least, 1)))
			set[name][i] = phrase.Step{Words: words, Min: least, Max: most}
		}
	}
	return &set, nil
}

// wake returns the setting as the store takes it. A nil view clears it.
func (v *wakeView) wake() (*recogniser.Wake, error) {
	if v == nil {
		return &recogniser.Wake{}, nil
	}
	if len(v.Words) == 0 {
		return nil, fault.Invalidf("wake: words: must name at least one; null clears the setting")
	}
	words, err := cleanWords(v.Words)
	if err != nil {
		return nil, fault.At(err, "wake")
	}
	seconds := cmp.Or(v.Seconds, new(float64(defaultWakeSeconds)))
	return &recogniser.Wake{Words: words, Seconds: *seconds}, nil
}

func viewPhrases(set phrase.Set) phrasesView {
	view := phrasesView{}
	for name, steps := range set {
		for _, step := range steps {
			view[name] = append(view[name], stepView{Words: step.Words, Min: &step.Min, Max: &step.Max})
		}
	}
	return view
}

func viewWake(wake recogniser.Wake) *wakeView {
	if len(wake.Words) == 0 {
		return nil
	}
	return &wakeView{Words: wake.Words, Seconds: &wake.Seconds}
}

type wordSettings struct {
	Threshold clearable[float64] `json:"threshold"`
	Metadata  jsontext.Value     `json:"metadata"`
}

func (s *Server) putWord(r *request, stored *store.Recogniser, word string) (response, error) {
	given, err := readSettings[wordSettings](r)
	if err != nil {
		return nil, err
	}
	var settings store.WordSettings
	if given.Threshold.given {
		settings.Threshold = &given.Threshold.value
	}
	if given.Metadata != nil {
		metadata, err := codefile.NormalMetadata(given.Metadata)
		if err != nil {
			return nil, err
		}
		settings.Metadata = new([]byte(metadata))
	}
	stored, err = s.store.PutWord(r.Context(), stored.Name, word, settings)
	if err != nil {
		return nil, err
	}
	var examples []exampleView
	for _, e := range stored.Examples {
		if e.Word == word {
			examples = append(examples, viewExample(e))
		}
	}
	return ok(viewWord(stored, word, examples)), nil
}
