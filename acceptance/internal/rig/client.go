package rig

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// Client makes requests that must succeed.
type Client struct {
	URL string
	Key string // sent as a bearer token, if set
}

// Do sends JSON, or nothing, and returns the answer.
func (c Client) Do(tb testing.TB, method, path, body string) string {
	tb.Helper()
	return c.Send(tb, method, path, "application/json", body)
}

// Send is Do for a body of any type.
func (c Client) Send(tb testing.TB, method, path, contentType, body string) string {
	tb.Helper()
	request, err := http.NewRequestWithContext(tb.Context(), method, c.URL+path, strings.NewReader(body))
	Must(tb, err)
	request.Header.Set("Content-Type", contentType)
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	response, err := http.DefaultClient.Do(request)
	Must(tb, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	Must(tb, err)
	if response.StatusCode >= http.StatusMultipleChoices {
		tb.Fatalf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return string(answer)
}
