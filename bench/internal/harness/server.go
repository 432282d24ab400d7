package harness

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/go-json-experiment/json"
)

// Server is a running Engram.
type Server struct {
	URL     string
	process *exec.Cmd
}

var build = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(Root(), "dist", "engram")
	cmd := exec.Command("go", "build", "-o", binary, "./cmd/server")
	cmd.Dir, cmd.Stderr = Root(), os.Stderr
	return binary, cmd.Run()
})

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
		return nil, fmt.Errorf("building the server: %w", err)
	}
	cmd := Pinned(ctx, cores, binary, flags...)
	cmd.Env = append(os.Environ(), "ENGRAM_LISTEN=127.0.0.1:0", "ENGRAM_STORE=memory")
	log, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var last string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		last = lines.Text()
		if found := listening.FindStringSubmatch(last); found != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return &Server{URL: found[1], process: cmd}, nil
		}
	}
	return nil, errors.Join(fmt.Errorf("the server did not start: %s", last), cmd.Wait())
}

var (
	listening = regexp.MustCompile(`"msg":"listening","url":"([^"]+)"`)
	resident  = regexp.MustCompile(`VmRSS:\s*(\d+) kB`)
)

// Stop drains the server and waits for it to exit.
func (s *Server) Stop() {
	_ = s.process.Process.Signal(syscall.SIGTERM) // it may have been interrupted with the suite
	_ = s.process.Wait()
}

// RSS returns the bytes of RAM that the server's process holds.
func (s *Server) RSS() (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	found := resident.FindSubmatch(status)
	if found == nil {
		return 0, errors.Join(errors.New("the server has no resident size"), err)
	}
	kilobytes, err := strconv.ParseInt(string(found[1]), 10, 64)
	return kilobytes << 10, err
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
