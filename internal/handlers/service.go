package handlers

import (
	"errors"
	"net/http"

	"github.com/engram/engram/api"
	"github.com/engram/engram/internal/engine/simd"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/handlers/console"
	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/store"
)

func (s *Server) serviceRoutes() []route {
	return []route{
		{method: http.MethodGet, pattern: "/healthz", access: anyone, quiet: true, handle: s.health},
		{method: http.MethodGet, pattern: "/readyz", access: anyone, quiet: true, handle: s.readiness},
		{method: http.MethodGet, pattern: "/metrics", access: reader, quiet: true, handle: s.scrapeMetrics},
	}
}

func (s *Server) pageRoutes() []route {
	page := func(pattern string, handle handler) route {
		return route{method: http.MethodGet, pattern: pattern, access: anyone, quiet: true, handle: handle}
	}
	docs := reference()
	pages := from(console.Handler())
	return []route{
		page("/openapi.yaml", description),
		page("/docs", docs), page("/docs/*", docs),
		page("/", pages), page("/console/*", pages),
	}
}

type status struct {
	Status string `json:"status"`
}

func (s *Server) health(*request) (response, error) { return ok(status{"ok"}), nil }

func (s *Server) readiness(r *request) (response, error) {
	if s.draining.Load() {
		return nil, fault.New(fault.Unavailable, "the server is shutting down")
	}
	err := s.store.Ready(r.Context())
	if errors.Is(err, store.ErrWarming) {
		return nil, err
	}
	if err != nil {
		return nil, fault.Wrap(err, fault.Unavailable, "the store is not ready")
	}
	return ok(status{"ready"}), nil
}

func (s *Server) scrapeMetrics(r *request) (response, error) {
	// Monitoring must work under overload, so its few scrapes are never refused.
	const unreserved = 2
	r.atEnd(func() { s.scrapes.Add(-1) })
	scrapes := s.scrapes.Add(1)
	if scrapes > unreserved {
		if err := r.memory.Grow(s.metrics.ScrapeBytes()); err != nil {
			return nil, err
		}
	}
	return from(s.scrape)(r)
}

func description(*request) (response, error) {
	return func(r *request) error { return r.write(http.StatusOK, "application/yaml", api.OpenAPI) }, nil
}

func (s *Server) state() metrics.State {
	stats := s.store.Stats()
	return metrics.State{
		Version:      s.version,
		Kernels:      simd.Level(),
		Codes:        stats.Codes,
		Examples:     stats.Examples,
		MemoryBudget: stats.Budget,
		MemoryUsed:   stats.Used,
		MemoryShared: s.memory.Capacity(),
		MemoryHeld:   s.memory.Held(),
		ReplicaLag:   stats.Lag,
	}
}
