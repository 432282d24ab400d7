package wyoming

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store"
)

// wakeWord is a word and the recogniser that hears it.
type wakeWord struct {
	word       string
	recogniser *store.Recogniser
}

// served returns those of the recognisers that exist and take audio.
func (s *Server) served(ctx context.Context) (recognisers []*store.Recogniser, _ error) {
	for _, name := range s.Recognisers {
		recogniser, err := s.Store.Recogniser(ctx, name)
		switch {
		case fault.KindOf(err) == fault.NotFound:
		case err != nil:
			return nil, err
		case recogniser.Settings.Audio():
			recognisers = append(recognisers, recogniser)
		}
	}
	return recognisers, nil
}

// wakeWords returns each recogniser's wake words, or all its words if it names none.
func (s *Server) wakeWords(ctx context.Context) (all []wakeWord, _ error) {
	served, err := s.served(ctx)
	seen := map[string]bool{"": true} // counter-examples have no word
	for _, recogniser := range served {
		for _, example := range recogniser.Examples {
			if !seen[example.Word] && wanted(recogniser.Rules.Wake.Words, example.Word) {
				seen[example.Word] = true
				all = append(all, wakeWord{example.Word, recogniser})
			}
		}
	}
	return all, err
}

// recognisersOf returns the recognisers that hear any of the named words, or
// any word at all if none is named.
func (s *Server) recognisersOf(ctx context.Context, names []string) ([]*store.Recogniser, error) {
	all, err := s.wakeWords(ctx)
	if err != nil {
		return nil, err
	}
	var recognisers []*store.Recogniser
	for _, w := range all {
		if wanted(names, w.word) && !slices.Contains(recognisers, w.recogniser) {
			recognisers = append(recognisers, w.recogniser)
		}
	}
	switch {
	case len(recognisers) > 0:
		return recognisers, nil
	case len(names) > 0:
		return nil, fault.New(fault.NotFound,
			"none of the wake words %.128q has been taught to a recogniser that is served", names)
	}
	return nil, fault.New(fault.NotFound, "no wake word has been taught to a recogniser that is served")
}

// wanted reports whether a list of names includes a word. An empty list includes every word.
func wanted(names []string, word string) bool { return len(names) == 0 || slices.Contains(names, word) }

func (s *Server) describe(ctx context.Context) (info, error) {
	named := func(name, description string) artifact {
		return artifact{
			Name:        name,
			Description: description,
			Attribution: attribution{"Engram", homepage},
			Installed:   true,
			Version:     s.Version,
		}
	}
	all, err := s.wakeWords(ctx)
	wake := program{artifact: named("engram", "Wake words taught from a few recordings")}
	for _, w := range all {
		wake.Models = append(wake.Models, model{artifact: named(w.word, w.word), Phrase: w.word})
	}
	// Home Assistant reads the languages when it connects, so even a recogniser that is yet to be made is listed.
	asr := program{artifact: named("engram", "Commands taught from a few recordings")}
	for _, name := range s.Recognisers {
		asr.Models = append(asr.Models, model{artifact: named(name, name), Languages: s.Languages})
	}
	return info{ASR: []program{asr}, Wake: []program{wake}}, err
}
