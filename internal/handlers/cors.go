package handlers

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/cors"
)

// ParseOrigin returns an origin as browsers write it: with no default port and
// no final slash. It may be *, or have * for its subdomains.
func ParseOrigin(text string) (string, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "*" {
		return text, nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme+"://"+u.Host != strings.TrimSuffix(text, "/") ||
		strings.Contains(strings.TrimPrefix(u.Host, "*."), "*") {
		return "", fmt.Errorf("%q is not an origin, such as https://app.example.com or https://*.example.com", text)
	}
	defaultPorts := map[string]string{"http": ":80", "https": ":443"}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPorts[u.Scheme]), nil
}

// allowOrigins lets the pages of these origins call the API and read its answers.
func allowOrigins(origins []string, next http.Handler) http.Handler {
	if len(origins) == 0 {
		return next // to the library, none would mean all
	}
	const maxAgeSeconds = 7200 // the longest that Chromium keeps a preflight
	return cors.Handler(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{
			http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
		},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{requestIDHeader, "Retry-After", "Content-Disposition"},
		MaxAge:         maxAgeSeconds,
	})(next)
}
