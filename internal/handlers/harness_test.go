package handlers

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store"
)

// testServer is a real server on loopback, with nothing stored.
type testServer struct {
	*Server
	t    *testing.T
	url  string
	logs *lockedBuffer
}

// setup is what a test may change before its server starts.
type setup struct {
	Config
	store store.Config
}

func newTestServer(t *testing.T, changes ...func(*setup)) *testServer {
	t.Helper()
	logs := &lockedBuffer{}
	logger := slog.New(slog.NewJSONHandler(logs, nil))
	measures := metrics.New(prometheus.NewRegistry())
	s := setup{
		Config: Config{
			Metrics:  measures,
			Logger:   logger,
			Version:  "test",
			Memory:   ram.NewAccount(8 << 30),
			Patience: time.Minute,
		},
		store: store.Config{Location: "memory", MemoryBudget: 4 << 30, Logger: logger, Observer: measures},
	}
	for _, change := range changes {
		change(&s)
	}
	s.store.Memory = s.Memory
	var err error
	s.Store, err = store.Open(t.Context(), s.store)
	if err != nil {
		t.Fatal(err)
	}
	server := New(s.Config)
	listening := httptest.NewServer(server)
	t.Cleanup(func() {
		server.Drain()
		listening.Close()
		if err := s.Store.Close(); err != nil {
			t.Error(err)
		}
	})
	return &testServer{Server: server, t: t, url: listening.URL, logs: logs}
}

// reply is a whole response.
type reply struct {
	t      *testing.T
	what   string
	status int
	header http.Header
	body   []byte
}

// do sends a request. Headers are written "Name: value".
func (s *testServer) do(method, path, body string, headers ...string) reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
		if name == "Host" {
			request.Host = value
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	r := reply{t: s.t, what: method + " " + path, status: response.StatusCode, header: response.Header}
	r.body, err = io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	s.holdAgainstSpec(request, r)
	return r
}

// want fails the test unless the reply has this status.
func (r reply) want(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: status %d, want %d: %.500s", r.what, r.status, status, r.body)
	}
	return r
}

// wantProblem fails the test unless the reply is a problem whose detail has all these phrases.
func (r reply) wantProblem(status int, phrases ...string) {
	r.t.Helper()
	detail := decode[problem](r.want(status)).Detail
	if got := r.header.Get("Content-Type"); got != mediaProblem {
		r.t.Errorf("%s: Content-Type %q, want %q", r.what, got, mediaProblem)
	}
	for _, phrase := range phrases {
		if !strings.Contains(detail, phrase) {
			r.t.Errorf("%s: detail %q lacks %q", r.what, detail, phrase)
		}
	}
}

func decode[T any](r reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal(r.body, &value); err != nil {
		r.t.Fatalf("%s: %v: %.500s", r.what, err, r.body)
	}
	return value
}

// decodeLines decodes each line of NDJSON.
func decodeLines[T any](r reply) (values []T) {
	r.t.Helper()
	for line := range bytes.Lines(r.body) {
		values = append(values, decode[T](reply{t: r.t, what: r.what, body: line}))
	}
	return values
}

// toJSON writes a request's body.
func toJSON[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
