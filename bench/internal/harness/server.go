package harness

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/testenv/launch"
)

// Server is a running Engram, and a client for it.
type Server struct{ *launch.Server }

var build = sync.OnceValues(func() (string, error) { return launch.Build(filepath.Join(Root(), "dist")) })

// Build compiles the server once, so that a suite can keep that out of a timing.
func Build() error {
	_, err := build()
	return err
}

// Start runs the server on so many cores (0 for all), and returns when it is
// ready. It keeps nothing unless flags name another --store.
func Start(ctx context.Context, cores int, flags ...string) (*Server, error) {
	binary, err := build()
	if err != nil {
		return nil, err
	}
	return StartBuild(ctx, binary, cores, flags...)
}

// StartBuild is Start for a server that has been built already, such as an earlier release.
func StartBuild(ctx context.Context, binary string, cores int, flags ...string) (*Server, error) {
	cmd := Pinned(ctx, cores, binary, flags...)
	cmd.Env = append(os.Environ(), "ENGRAM_LISTEN=127.0.0.1:0", "ENGRAM_STORE=memory")
	server, err := launch.Start(cmd)
	if err != nil {
		return nil, err
	}
	return &Server{server}, nil
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true}}

// Do sends a request and returns the whole answer. Any status but 2xx is an error.
func (s *Server) Do(ctx context.Context, method, path, contentType string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer := bytes.NewBuffer(make([]byte, 0, max(0, response.ContentLength)+bytes.MinRead))
	if _, err := answer.ReadFrom(response.Body); err != nil {
		return nil, err
	}
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("%s %s: %s: %.300s", method, path, response.Status, answer)
	}
	return answer.Bytes(), nil
}

// JSON is Do with a JSON body.
func (s *Server) JSON(ctx context.Context, method, path, body string) ([]byte, error) {
	return s.Do(ctx, method, path, "application/json", strings.NewReader(body))
}

// Decode parses what Do or JSON returned.
func Decode[T any](answer []byte, err error) (value T, _ error) {
	if err == nil {
		err = json.Unmarshal(answer, &value)
	}
	return value, err
}
