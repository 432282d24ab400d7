package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram/engram/internal/testenv/launch"
)

func TestMain(m *testing.M) { launch.Main(m) }

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// server is a running Engram.
type server struct {
	url  string
	kill func() // as kill -9 does
}

// start runs the server on a store. A wrapper is a command to run it under.
func start(t *testing.T, store string, wrapper ...string) *server {
	t.Helper()
	args := slices.Concat(wrapper, []string{launch.Binary(t), "--store=" + store})
	running := launch.ForTest(t, exec.Command(args[0], args[1:]...))
	return &server{url: running.URL, kill: running.Kill}
}

type request struct{ method, path, contentType, body string }

// answer has status 0 if the connection failed.
type answer struct {
	status int
	body   []byte
}

func (a answer) ok() bool              { return a.status/100 == 2 }
func (a answer) says(text string) bool { return bytes.Contains(a.body, []byte(text)) }
func (a answer) String() string        { return fmt.Sprintf("%d %.300s", a.status, a.body) }

var client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}

func (s *server) send(r request) answer {
	failure := func(err error) answer { return answer{body: []byte(err.Error())} }
	out, err := http.NewRequest(r.method, s.url+r.path, strings.NewReader(r.body))
	if err != nil {
		return failure(err)
	}
	if r.method == http.MethodGet {
		out.Header.Set("Accept", r.contentType)
	} else {
		out.Header.Set("Content-Type", r.contentType)
	}
	response, err := client.Do(out)
	if err != nil {
		return failure(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return failure(err)
	}
	return answer{response.StatusCode, body}
}

func (s *server) must(t *testing.T, r request) []byte {
	t.Helper()
	a := s.send(r)
	if !a.ok() {
		t.Fatalf("%s %s: %v", r.method, r.path, a)
	}
	return a.body
}

func (s *server) backup(t *testing.T) []byte {
	t.Helper()
	return s.must(t, request{method: "GET", path: "/v1/backup"})
}
