package handlers

import (
	"cmp"
	"maps"
	"net/http"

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

// over returns base with these phrases, and without those that are null. A nil view clears them all.
func (v *phrasesView) over(base phrase.Set) (*phrase.Set, error) {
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
		set[name] = nil
		if steps != nil {
			set[name] = make([]phrase.Step, len(steps))
		}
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
	for name, steps := range base {
		if _, given := set[name]; !given {
			set[name] = steps
		}
	}
	maps.DeleteFunc(set, func(_ string, steps []phrase.Step) bool { return steps == nil })
	return &set, nil
}

// over returns base with the fields that are given. A nil view clears the setting.
func (v *wakeView) over(base recogniser.Wake) (*recogniser.Wake, error) {
	if v == nil {
		return &recogniser.Wake{}, nil
	}
	words, err := cleanWords(v.Words)
	if err != nil {
		return nil, fault.At(err, "wake")
	}
	if v.Words == nil {
		words = base.Words
	}
	if len(words) == 0 {
		return nil, fault.Invalidf("wake: words: must name at least one; null clears the setting")
	}
	seconds := cmp.Or(v.Seconds, new(cmp.Or(base.Seconds, defaultWakeSeconds)))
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

// changeWord serves PUT, which replaces the word's metadata, and PATCH, which merges it.
func (s *Server) changeWord(r *request, stored *store.Recogniser, word string) (response, error) {
	given, err := readSettings[wordSettings](r, smallBody)
	if err != nil {
		return nil, err
	}
	stored, err = s.store.ChangeWord(r.Context(), stored.Name, word, func(own *recogniser.WordRules) (err error) {
		if given.Threshold.given {
			own.Threshold = given.Threshold.value
		}
		switch {
		case given.Metadata == nil:
		case r.Method == http.MethodPatch:
			own.Metadata, err = codefile.PatchMetadata(own.Metadata, given.Metadata)
		default:
			own.Metadata, err = codefile.NormalMetadata(given.Metadata)
		}
		return err
	})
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
