package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/engram/engram/internal/handlers"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/live/wyoming"
)

// wyomingFlags offer taught words to Home Assistant.
type wyomingFlags struct {
	Address     string   `env:"ENGRAM_WYOMING" name:"wyoming" placeholder:"ADDRESS" help:"Address on which to offer wake words and speech to text to Home Assistant, such as 127.0.0.1:10400."`
	Recognisers []string `env:"ENGRAM_WYOMING_RECOGNISERS" name:"wyoming-recognisers" placeholder:"NAME" help:"The recognisers whose words --wyoming offers."`
	Languages   []string `env:"ENGRAM_WYOMING_LANGUAGES" name:"wyoming-languages" default:"en" placeholder:"CODE" help:"The languages for which Home Assistant may choose --wyoming as speech to text."`
	Discovery   bool     `env:"ENGRAM_WYOMING_MDNS" name:"wyoming-mdns" help:"Let Home Assistant discover --wyoming on the local network, by mDNS."`
	Open        bool     `env:"ENGRAM_WYOMING_OPEN" name:"wyoming-open" help:"Let --wyoming listen beyond loopback, although its protocol has no keys."`
}

// check refuses flags that would serve nothing, or more people than was meant.
func (f wyomingFlags) check() error {
	host, _, err := net.SplitHostPort(f.Address)
	switch {
	case f.Address == "" && (f.Open || f.Discovery || len(f.Recognisers) > 0):
		return errors.New("--wyoming-recognisers, --wyoming-mdns and --wyoming-open need --wyoming")
	case f.Address == "":
		return nil
	case err != nil:
		return fmt.Errorf("--wyoming must be like 127.0.0.1:10400 or :10400: %w", err)
	case len(f.Recognisers) == 0:
		return errors.New("--wyoming serves only the recognisers that --wyoming-recognisers names")
	case f.Discovery && handlers.IsLoopback(host):
		return fmt.Errorf("--wyoming-mdns would advertise %s, which no other machine can reach", f.Address)
	case !f.Open && !handlers.IsLoopback(host):
		return fmt.Errorf("--wyoming has no keys, so anyone who can reach %s could list and listen for its words: "+
			"set --wyoming-open to allow that", f.Address)
	}
	return nil
}

// start serves Wyoming, if it is asked for, until ctx ends or stop is called.
// stop waits for the connections to end.
func (f wyomingFlags) start(ctx context.Context, server wyoming.Server) (stop func(), err error) {
	if f.Address == "" {
		return func() {}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.Address)
	if err != nil {
		return nil, fmt.Errorf("--wyoming: %w", err)
	}
	stopAdvertising := func() error { return nil }
	if f.Discovery {
		stopAdvertising, err = wyoming.Advertise(listener.Addr().(*net.TCPAddr), server.Logger)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("--wyoming-mdns: %w", err), listener.Close())
		}
	}
	server.Version = buildVersion()
	server.Patience = limits.WyomingPatience
	server.Languages = f.Languages
	for _, name := range f.Recognisers {
		server.Recognisers = append(server.Recognisers, norm.NFC.String(strings.TrimSpace(name)))
	}
	server.Logger.Info("serving Wyoming", "address", listener.Addr().String(), "recognisers", server.Recognisers)

	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() { server.Serve(ctx, listener) })
	return func() {
		_ = stopAdvertising() // The process is ending, so nothing more could be done.
		cancel()
		serving.Wait()
	}, nil
}
