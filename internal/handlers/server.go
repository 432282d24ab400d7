// Package handlers is the service's HTTP face: it decodes a request, calls the
// store or the engine, and encodes the answer.
//
// A handler returns a response or an error, and Server.serve writes either.
// That one wrapper also checks the key and the query, times out slow clients,
// logs and counts, so a file here holds only what is particular to its resource.
package handlers

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/live"
	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store"
)

// Config is what a Server is made from.
type Config struct {
	Store   *store.Store
	Metrics *metrics.Metrics
	Logger  *slog.Logger
	Version string
	Access  Access
	// Memory is the account that requests reserve from; nil for no limit.
	Memory *ram.Account
	// Patience is how long a client may neither send nor take anything.
	Patience time.Duration
	// MaxStreams is how many live streams may be open at once; 0 for the default.
	MaxStreams int
	// Speaker lets words be taught from text, unless it is nil.
	Speaker Speaker
}

// Server answers the API's requests.
type Server struct {
	store    *store.Store
	metrics  *metrics.Metrics
	log      *slog.Logger
	version  string
	guard    guard
	patience time.Duration
	router   http.Handler
	front    http.Handler // the router, behind the rules for other origins
	streams  *live.Hub
	speaker  Speaker
	scrape   http.Handler
	models   *memory.Cache

	inFlight  atomic.Int64
	lanes     lanes
	transfers *parallel.Semaphore // the turns of big uploads and answers
	scrapes   atomic.Int64
	memory    *ram.Account

	draining atomic.Bool
}

// New returns a server for the given store.
func New(config Config) *Server {
	s := &Server{
		store:     config.Store,
		metrics:   config.Metrics,
		log:       config.Logger,
		version:   config.Version,
		guard:     newGuard(config.Access),
		patience:  config.Patience,
		speaker:   config.Speaker,
		lanes:     newLanes(),
		transfers: parallel.NewSemaphore(func(cores int) int { return cores }),
		memory:    config.Memory,
		models:    memory.NewCache(config.Memory),
	}
	s.streams = live.NewHub(s.store, s.metrics, cmp.Or(config.MaxStreams, limits.Streams))
	s.scrape = s.metrics.Handler(s.state)
	s.router = s.newRouter()
	s.front = allowOrigins(config.Access.Origins, s.router)
	return s
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.front.ServeHTTP(w, r) }

// Drain makes /readyz fail and ends open streams. Other requests are still served.
func (s *Server) Drain() {
	s.draining.Store(true)
	s.streams.Drain()
}

// Streams returns the hub of the server's live streams, for other transports to share.
func (s *Server) Streams() *live.Hub { return s.streams }

// statusHungUp is logged and counted, as nginx does, for a client that left.
const statusHungUp = 499

func (s *Server) serve(rt route) http.HandlerFunc {
	return func(w http.ResponseWriter, raw *http.Request) {
		r := s.newRequest(w, raw)
		defer r.transfer.pause()
		err := r.withCause(s.answer(rt, r))
		r.finish()

		torn := err != nil && r.writer.status != 0 && !r.failureSent
		switch {
		case err == nil || r.writer.status != 0:
		case r.hungUp(err):
			r.writer.status = statusHungUp
		case r.hasBigRemainder():
			_ = r.writer.control.EnableFullDuplex() // HTTP/1 always can
			r.writer.Header().Set("Connection", "close")
			r.writeProblem(err)
			defer r.discardBody()
		default:
			r.writeProblem(err)
		}
		s.record(rt, r, err)
		if torn {
			// Cutting the connection is all that keeps half an answer from passing for a whole one.
			panic(http.ErrAbortHandler)
		}
	}
}

func (s *Server) answer(rt route, r *request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if rt.access != anyone {
		defer s.inFlight.Add(-1)
		if err := s.accept(rt, r, s.inFlight.Add(1)); err != nil {
			return err
		}
	}
	respond, err := rt.handle(r)
	if err != nil {
		return err
	}
	return respond(r)
}

// requestOverhead is about what any request takes beyond its connection.
const requestOverhead = 24 << 10

// http2Window is how much of a body net/http takes in over HTTP/2 before it is read.
const http2Window = 1 << 20

// accept checks a request's key, query and name, and that there is room for it.
func (s *Server) accept(rt route, r *request, inFlight int64) (err error) {
	if err := s.guard.check(r.Request, rt.access); err != nil {
		return err
	}
	if err := r.parseQuery(rt.query); err != nil {
		return err
	}
	if strings.Contains(rt.pattern, "{name}") {
		if r.resource, err = r.name("name"); err != nil {
			return err
		}
	}
	if inFlight > limits.RequestsInFlight {
		return fault.New(fault.Overloaded, "%d requests are already under way", limits.RequestsInFlight)
	}
	overhead := int64(requestOverhead)
	if r.ProtoMajor == 2 && r.ContentLength < 0 {
		overhead += http2Window
	} else if r.ProtoMajor == 2 {
		overhead += min(r.ContentLength, http2Window)
	}
	if err := r.memory.Grow(overhead); err != nil {
		return err
	}
	if rt.access == owner {
		// Once a change has been stored, it is too late to refuse for want of memory.
		return r.reserveAnswer()
	}
	return nil
}

func (s *Server) record(rt route, r *request, err error) {
	took := time.Since(r.began)
	status := r.writer.status
	s.metrics.Request(rt.pattern, rt.method, status, took)

	level := slog.LevelInfo
	switch {
	case errors.Is(err, store.ErrWarming): // as after any start
	case err != nil && !r.hungUp(err) && statusOf(err) >= http.StatusInternalServerError:
		level = slog.LevelError
	case rt.quiet && err == nil:
		level = slog.LevelDebug
	}
	if !s.log.Enabled(r.Context(), level) {
		return
	}
	// Logger.LogAttrs would look up its caller, which costs as much as a small recall.
	entry := slog.NewRecord(r.began.Add(took), level, "request", 0)
	entry.AddAttrs(
		slog.String("request_id", r.id), slog.String("method", r.Method), slog.String("path", r.URL.Path),
		slog.Int("status", status), slog.Int64("micros", took.Microseconds()),
	)
	if err != nil {
		entry.AddAttrs(slog.String("error", err.Error()))
	}
	_ = s.log.Handler().Handle(r.Context(), entry) // a log that cannot be written has nowhere to say so
}
