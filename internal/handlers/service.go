package handlers

import (
	"net/http"

	"github.com/swaggest/swgui/v5emb"

	"github.com/engram/engram/api"
	"github.com/engram/engram/internal/engine/simd"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/handlers/console"
	"github.com/engram/engram/internal/metrics"
)

func (s *Server) serviceRoutes() []route {
	return []route{
		{method: http.MethodGet, pattern: "/healthz", access: anyone, quiet: true, handle: s.health},
		{method: http.MethodGet, pattern: "/readyz", access: anyone, quiet: true, handle: s.readiness},
		{method: http.MethodGet, pattern: "/metrics", access: reader, quiet: true, handle: from(s.scrape)},
	}
}

func (s *Server) pageRoutes() []route {
	page := func(pattern string, handle handler) route {
		return route{method: http.MethodGet, pattern: pattern, access: anyone, quiet: true, handle: handle}
	}
	reference, pages := from(v5emb.New("Engram API", "/openapi.yaml", "/docs/")), from(console.Handler())
	return []route{
		page("/openapi.yaml", description),
		page("/docs", reference), page("/docs/*", reference),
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
	if err := s.store.Ready(r.Context()); err != nil {
		return nil, fault.Wrap(err, fault.Unavailable, "the store is not ready")
	}
	return ok(status{"ready"}), nil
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
		ReplicaLag:   stats.Lag,
	}
}
