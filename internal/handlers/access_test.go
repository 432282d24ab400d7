package handlers

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func withKeys(s *setup) { s.Access = Access{APIKey: "owner-secret", ReadKey: "reader-secret"} }

// Routes are held against these lists, and not against the roles that they declare.
var (
	openRoutes   = []string{"/healthz", "/readyz", "/openapi.yaml", "/docs", "/docs/*", "/", "/console/*"}
	readerRoutes = regexp.MustCompile(`^GET /(metrics|v1/(networks|recognisers)(/\{name\})?)$` +
		`|/(recall|recognise)(/batch|/trace|/vote)?$|/(stream|analysis|simulations|codebooks|features)$`)
)

func examplePath(pattern string) string {
	return regexp.MustCompile(`\{\w+\}|\*`).ReplaceAllString(pattern, "x")
}

func TestEveryRouteAsksForTheRightKey(t *testing.T) {
	s := newTestServer(t, withKeys)
	for _, rt := range s.routes() {
		open := slices.Contains(openRoutes, rt.pattern)
		forReaders := readerRoutes.MatchString(rt.method + " " + rt.pattern)
		refusals := map[string]int{
			"":              http.StatusUnauthorized,
			"wrong":         http.StatusUnauthorized,
			"reader-secret": http.StatusForbidden,
		}
		for _, key := range []string{"", "wrong", "reader-secret", "owner-secret"} {
			got := s.do(rt.method, examplePath(rt.pattern), "", "Authorization: Bearer "+key)
			switch {
			case !open && key != "owner-secret" && (key != "reader-secret" || !forReaders):
				got.wantProblem(refusals[key])
			case got.status == http.StatusUnauthorized || got.status == http.StatusForbidden:
				t.Errorf("%s with key %q: %d", got.what, key, got.status)
			}
		}
	}
	if logs := s.logs.String(); logs == "" || strings.Contains(logs, "-secret") {
		t.Errorf("the log is empty or has a key: %s", logs)
	}
}

func TestAKeyMayComeAsASubprotocol(t *testing.T) {
	s := newTestServer(t, withKeys)
	offer := func(key string) string {
		return "Sec-WebSocket-Protocol: engram, " + keyProtocol + base64.RawURLEncoding.EncodeToString([]byte(key))
	}
	s.do("GET", "/v1/networks", "", offer("reader-secret")).want(http.StatusOK)
	s.do("GET", "/v1/networks", "", offer("wrong")).wantProblem(http.StatusUnauthorized)
}

func TestOtherSitesCannotReachAKeylessServer(t *testing.T) {
	s := newTestServer(t)
	for _, header := range []string{
		"Origin: https://other.example", "Origin: null", "Origin: http://127.0.0.1:1",
		"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site",
		"Host: rebound.example:8080", "Host: localhost.example",
	} {
		s.do("GET", "/v1/networks", "", header).wantProblem(http.StatusForbidden)
		s.do("PUT", "/v1/networks/n", `{"length":8}`, header).wantProblem(http.StatusForbidden)
	}
	for _, header := range []string{
		"Origin: " + s.url, "Sec-Fetch-Site: same-origin", "Host: localhost:9", "Host: [::1]",
	} {
		s.do("GET", "/v1/networks", "", header).want(http.StatusOK)
	}

	meshed := newTestServer(t, func(s *setup) { s.Access.AnyHost = true })
	meshed.do("GET", "/v1/networks", "", "Host: engram.internal").want(http.StatusOK)
	meshed.do("GET", "/v1/networks", "", "Origin: https://other.example").wantProblem(http.StatusForbidden)
}
