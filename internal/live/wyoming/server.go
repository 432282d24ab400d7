// Package wyoming offers wake words and speech to text over Wyoming, the protocol
// of Home Assistant's voice services.
//
// The protocol has no authentication. So a client learns the words of the
// recognisers that are served, and whether its audio holds them, and no more.
package wyoming

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/live"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store"
)

const homepage = "https://github.com/engram/engram"

// Server answers Wyoming clients.
type Server struct {
	Store   *store.Store
	Streams *live.Hub
	Memory  *ram.Account // Each connection reserves from it, unless it is nil.
	Logger  *slog.Logger
	Version string
	// Recognisers are served while they exist and take audio.
	Recognisers []string
	// Languages are those that speech to text is offered for. They change nothing that is heard.
	Languages []string
	// Patience is how long a client may send nothing.
	Patience time.Duration
}

// Serve answers the listener's connections until ctx ends. Then it closes the
// listener, lets each connection report its last word, and returns.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	stop := context.AfterFunc(ctx, func() { _ = listener.Close() })
	defer stop()
	var sessions sync.WaitGroup
	defer sessions.Wait()
	places := make(chan struct{}, limits.WyomingConnections)
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of file descriptors, most likely
			s.Logger.Warn("cannot accept a Wyoming connection", "error", err)
			time.Sleep(time.Second)
			continue
		}
		select {
		case places <- struct{}{}:
			sessions.Go(func() {
				defer func() { <-places }()
				s.serve(ctx, conn)
			})
		default:
			_ = conn.Close()
		}
	}
}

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
