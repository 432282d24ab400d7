package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/engram/engram/internal/testenv"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "engram-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "engram")
	build := exec.Command("go", "build", "-o", binary, "./cmd/server")
	build.Dir = testenv.Root()
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building the server: %v\n%s", err, output))
	}
	m.Run()
}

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

var listening = regexp.MustCompile(`"msg":"listening","url":"([^"]+)"`)

// start runs the server on a store. A wrapper is a command to run it under.
func start(t *testing.T, store string, wrapper ...string) *server {
	t.Helper()
	args := slices.Concat(wrapper, []string{binary, "--listen=127.0.0.1:0", "--store=" + store})
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = []string{} // none of the caller's ENGRAM_ settings
	log, err := cmd.StderrPipe()
	succeed(t, err)
	succeed(t, cmd.Start())
	kill := sync.OnceFunc(func() {
		_ = cmd.Process.Kill() // fails only if it has already gone
		_ = cmd.Wait()
	})
	t.Cleanup(kill)

	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return &server{url: found[1], kill: kill}
		}
		said = append(said, lines.Text())
	}
	t.Fatalf("the server did not start:\n%s", strings.Join(said, "\n"))
	return nil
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
