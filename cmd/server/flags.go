package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/dustin/go-humanize"

	"github.com/engram/engram/internal/handlers"
	"github.com/engram/engram/internal/ram"
)

// addressFlags say where a server listens, to itself and to its health check.
type addressFlags struct {
	Listen  string `env:"ENGRAM_LISTEN" default:"127.0.0.1:8080" placeholder:"ADDRESS" help:"Address to listen on (default: ${default})."`
	TLSCert string `env:"ENGRAM_TLS_CERT" name:"tls-cert" placeholder:"FILE" help:"PEM certificate chain. Serves HTTPS instead of HTTP."`
}

// storeFlag says where everything is kept.
type storeFlag struct {
	Store string `env:"ENGRAM_STORE" default:"engram.db" placeholder:"WHERE" help:"A SQLite file, a postgres:// URL, or memory to keep nothing (default: ${default})."`
}

type serveCommand struct {
	Address addressFlags `embed:""`
	TLSKey  string       `env:"ENGRAM_TLS_KEY" name:"tls-key" placeholder:"FILE" help:"PEM private key of --tls-cert."`

	Where        storeFlag `embed:""`
	LocalReads   bool      `env:"ENGRAM_LOCAL_READS" help:"Read without asking PostgreSQL first: quicker, and goes on while it is away, but may miss another replica's latest writes."`
	MemoryLimit  byteSize  `env:"ENGRAM_MEMORY_LIMIT" placeholder:"SIZE" help:"Memory that the whole process may take, such as 1GiB (default: the container's or the machine's)."`
	MemoryBudget byteSize  `env:"ENGRAM_MEMORY_BUDGET" placeholder:"SIZE" help:"The part of it that stored data may take (default: half)."`

	APIKey  string `env:"ENGRAM_API_KEY" name:"api-key" placeholder:"KEY" help:"Bearer token that may do everything."`
	ReadKey string `env:"ENGRAM_READ_KEY" placeholder:"KEY" help:"Bearer token that may recall, recognise and scrape."`
	NoAuth  bool   `env:"ENGRAM_NO_AUTH" help:"Listen beyond loopback with no key, because a mesh or a proxy checks callers."`

	CORSOrigins []origin `env:"ENGRAM_CORS_ORIGINS" name:"cors-origins" placeholder:"ORIGIN" help:"Origins whose pages may call the API, such as https://app.example.com. It needs a key."`

	MaxStreams int          `env:"ENGRAM_MAX_STREAMS" default:"1000" placeholder:"N" help:"Live streams that may be open at once (default: ${default})."`
	Wyoming    wyomingFlags `embed:""`
	TTS        ttsFlags     `embed:""`

	LogLevel slog.Level `env:"ENGRAM_LOG_LEVEL" default:"info" placeholder:"LEVEL" help:"debug, info, warn or error (default: ${default})."`
}

// check refuses flags that contradict each other or would leave the data open.
func (c *serveCommand) check() error {
	host, _, err := net.SplitHostPort(c.Address.Listen)
	keyed := c.APIKey != "" || c.ReadKey != ""
	switch {
	case err != nil:
		return fmt.Errorf("--listen must be like 127.0.0.1:8080 or :8080: %w", err)
	case !keyed && !c.NoAuth && !handlers.IsLoopback(host):
		return fmt.Errorf("anyone who can reach %s could read and change everything: set --api-key, "+
			"or --no-auth if a mesh checks callers", c.Address.Listen)
	case keyed && c.NoAuth:
		return errors.New("--no-auth cannot go with --api-key or --read-key")
	case keyed && c.APIKey == c.ReadKey:
		return errors.New("--read-key must differ from --api-key, or it could do everything")
	case !keyed && len(c.CORSOrigins) > 0:
		return errors.New(
			"--cors-origins needs --api-key or --read-key, or those pages could read and change everything")
	case (c.Address.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case c.MemoryLimit != 0 && c.MemoryLimit < ram.LeastLimit:
		return fmt.Errorf("--memory-limit must be at least %s", humanize.IBytes(ram.LeastLimit))
	case c.MemoryLimit != 0 && c.MemoryBudget >= c.MemoryLimit:
		return errors.New("--memory-budget must be less than --memory-limit, of which it is a part")
	case c.MaxStreams < 1:
		return errors.New("--max-streams must be at least 1")
	}
	return errors.Join(c.Wyoming.check(), c.TTS.check())
}

// access returns who may use the API.
func (c *serveCommand) access() handlers.Access {
	access := handlers.Access{APIKey: c.APIKey, ReadKey: c.ReadKey, AnyHost: c.NoAuth}
	for _, o := range c.CORSOrigins {
		access.Origins = append(access.Origins, string(o))
	}
	return access
}

type origin string

// UnmarshalText reads origins such as https://app.example.com.
func (o *origin) UnmarshalText(text []byte) error {
	parsed, err := handlers.ParseOrigin(string(text))
	*o = origin(parsed)
	return err
}

type byteSize int64

// UnmarshalText reads sizes such as 512MB and 4GiB.
func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil {
		return fmt.Errorf("%q is not a size, such as 512MiB or 4GB", text)
	}
	*b = byteSize(min(size, 1<<60))
	return nil
}
