package handlers

import (
	"net/http"
	"strings"
	"testing"
)

func TestOnlyListedOriginsMayReadAnswers(t *testing.T) {
	s := newTestServer(t, func(s *setup) {
		s.Access = Access{APIKey: "secret", Origins: []string{"https://app.example", "https://*.shop.example"}}
	})
	const allowed = "Access-Control-Allow-Origin"
	for origin, listed := range map[string]bool{
		"https://app.example": true, "https://eu.shop.example": true,
		"http://app.example": false, "https://app.example.org": false, "https://workshop.example": false, "null": false,
	} {
		from := "Origin: " + origin
		preflight := s.do("OPTIONS", "/v1/networks/n", "", from, "Access-Control-Request-Method: PUT",
			"Access-Control-Request-Headers: authorization,content-type,content-encoding")
		refusal := s.do("GET", "/v1/networks", "", from).want(http.StatusUnauthorized)
		answer := s.do("GET", "/v1/networks", "", from, "Authorization: Bearer secret").want(http.StatusOK)
		for _, got := range []reply{preflight, refusal, answer} {
			if (got.header.Get(allowed) == origin) != listed {
				t.Errorf("%s from %s: %s is %q", got.what, origin, allowed, got.header.Get(allowed))
			}
		}
		exposed := answer.header.Get("Access-Control-Expose-Headers")
		if strings.Contains(exposed, "Retry-After") != listed {
			t.Errorf("%s may read %q", origin, exposed)
		}
	}
	closed := newTestServer(t, func(s *setup) { s.Access = Access{APIKey: "secret"} })
	if got := closed.do("GET", "/healthz", "", "Origin: https://app.example").header.Get(allowed); got != "" {
		t.Errorf("by default %s is %q", allowed, got)
	}
}

func TestOriginsAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"https://App.Example/": "https://app.example", "https://a.example:443": "https://a.example", "*": "*",
		"http://localhost:3000": "http://localhost:3000", "https://*.example.com": "https://*.example.com",
		"app.example": "", "localhost:3000": "", "https://a.example/app": "", "https://*example.com": "", "": "",
	} {
		if got, err := ParseOrigin(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}
