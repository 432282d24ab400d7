package handlers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/engram/engram/internal/fault"
)

// handler does a request's work. Nothing is written until its response runs.
type handler func(*request) (response, error)

type route struct {
	method  string
	pattern string
	access  role
	query   []string // the query parameters that it takes
	quiet   bool     // polled by machines, so logged only at debug level
	handle  handler
}

func (s *Server) routes() []route {
	return slices.Concat(
		s.serviceRoutes(),
		s.pageRoutes(),
		s.networkRoutes(),
		s.codeRoutes(),
		s.streamRoutes(),
		s.recogniserRoutes(),
		s.exampleRoutes(),
		s.recogniseRoutes(),
		s.backupRoutes(),
		s.recallRoutes(),
		s.surveyRoutes(),
	)
}

func (s *Server) newRouter() http.Handler {
	mux := chi.NewRouter()
	mux.Use(routeByEscapedPath)
	for _, rt := range s.routes() {
		mux.Method(rt.method, rt.pattern, s.serve(rt))
		if rt.method == http.MethodGet && rt.access == anyone {
			mux.Head(rt.pattern, s.serve(rt))
		}
	}
	unmatched := s.serve(route{method: "other", pattern: "unmatched", access: anyone, handle: noRoute(mux)})
	mux.NotFound(unmatched)
	mux.MethodNotAllowed(unmatched)
	return mux
}

// routeByEscapedPath lets an id hold a slash or a per cent sign: every path
// parameter reaches request.param still escaped.
func routeByEscapedPath(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		chi.RouteContext(r.Context()).RoutePath = r.URL.EscapedPath()
		next.ServeHTTP(w, r)
	})
}

func noRoute(mux *chi.Mux) handler {
	return func(r *request) (response, error) {
		methods := []string{http.MethodGet, http.MethodPut, http.MethodPost, http.MethodPatch, http.MethodDelete}
		allowed := strings.Join(slices.DeleteFunc(methods, func(method string) bool {
			return !mux.Match(chi.NewRouteContext(), method, r.URL.EscapedPath())
		}), ", ")
		if allowed == "" {
			return nil, fault.New(fault.NotFound, "there is no route %.200q; /docs lists the routes", r.URL.Path)
		}
		r.writer.Header().Set("Allow", allowed)
		return nil, fault.New(fault.WrongMethod, "this route takes %s, not %.20s", allowed, r.Method)
	}
}
