// Package launch builds the real server and runs it in a process of its own,
// for the end-to-end tests, the acceptance tests and the benchmarks.
package launch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/engram/engram/internal/testenv"
)

// Build compiles the server into dir, and returns the binary's path.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "engram")
	output, err := exec.Command("go", "build", "-C", testenv.Root(), "-o", binary, "./cmd/server").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building the server: %w\n%s", err, output)
	}
	return binary, nil
}

// Server is a running Engram.
type Server struct {
	URL string

	cmd    *exec.Cmd
	exited chan struct{}

	mu  sync.Mutex
	log []string // the last lines, but for those of ordinary requests
}

var listening = regexp.MustCompile(`"msg":"listening","url":"([^"]+)"`)

// Start runs a command that starts the server, and returns once that listens,
// on a free loopback port. Its only variables are that and the command's own
// Env. The caller must stop or kill it.
func Start(cmd *exec.Cmd) (*Server, error) {
	cmd.Env = slices.Concat([]string{"ENGRAM_LISTEN=127.0.0.1:0"}, cmd.Env)
	log, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &Server{cmd: cmd, exited: make(chan struct{})}
	url := make(chan string, 1)
	var exitErr error
	go func() {
		defer close(s.exited)
		s.readLog(log, url)
		exitErr = cmd.Wait()
	}()
	select {
	case s.URL = <-url:
		return s, nil
	case <-s.exited:
		return nil, errors.Join(fmt.Errorf("the server did not start:\n%s", s.Log()), exitErr)
	}
}

func (s *Server) readLog(log io.Reader, url chan<- string) {
	const keptLines = 100
	lines := bufio.NewScanner(log)
	lines.Buffer(make([]byte, 64<<10), 16<<20)
	for lines.Scan() {
		// A benchmark's requests would otherwise cost its client more than they do.
		if bytes.Contains(lines.Bytes(), []byte(`"level":"INFO","msg":"request"`)) {
			continue
		}
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			url <- found[1]
		}
		s.mu.Lock()
		s.log = append(s.log[max(0, len(s.log)-keptLines):], lines.Text())
		s.mu.Unlock()
	}
}

// Log returns the end of the server's log, without the requests that went well.
func (s *Server) Log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.log, "\n")
}

// Stop drains the server, and waits for it to exit.
func (s *Server) Stop() { s.signal(syscall.SIGTERM) }

// Kill ends the server as kill -9 does, and waits for it to exit.
func (s *Server) Kill() { s.signal(os.Kill) }

func (s *Server) signal(signal os.Signal) {
	_ = s.cmd.Process.Signal(signal) // fails only if it has already gone
	<-s.exited
}

// RSS returns the bytes of RAM that the server holds. It needs Linux.
func (s *Server) RSS() (int64, error) { return s.memory("VmRSS") }

// PeakRSS returns the most bytes of RAM that the server has held. It needs Linux.
func (s *Server) PeakRSS() (int64, error) { return s.memory("VmHWM") }

func (s *Server) memory(field string) (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	found := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)
	if found == nil {
		return 0, fmt.Errorf("the server's status has no %s", field)
	}
	kilobytes, err := strconv.ParseInt(string(found[1]), 10, 64)
	return kilobytes << 10, err
}
