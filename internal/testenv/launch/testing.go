package launch

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/engram/engram/internal/testenv"
)

var (
	buildDir string
	build    = sync.OnceValues(func() (string, error) { return Build(buildDir) })
)

// Main is the TestMain of a package that calls Binary.
func Main(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "engram-build-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

// Binary returns the path of the server, which is built when first asked for.
func Binary(tb testing.TB) string {
	tb.Helper()
	binary, err := build()
	if err != nil {
		tb.Fatal(err)
	}
	return binary
}

// ForTest is Start for as long as a test lasts, in an empty folder. The server's
// log is shown if the test fails.
func ForTest(tb testing.TB, cmd *exec.Cmd) *Server {
	tb.Helper()
	cmd.Dir = tb.TempDir()
	s, err := Start(cmd)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		s.Kill()
		if tb.Failed() {
			tb.Logf("the server's log:\n%s", s.Log())
		}
	})
	return s
}

// Program starts some other server for as long as a test lasts, and waits until
// readyURL answers 200. Its log is shown if the test fails.
func Program(tb testing.TB, readyURL string, cmd *exec.Cmd) {
	tb.Helper()
	var log bytes.Buffer
	cmd.Stdout = &log
	cmd.Stderr = &log
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // fails only if it has already gone
		err := cmd.Wait()
		if tb.Failed() {
			tb.Logf("%s ended with %v:\n%s", cmd, err, &log)
		}
	})
	deadline := time.Now().Add(30 * time.Second)
	for time.Now().Before(deadline) {
		if response, err := http.Get(readyURL); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return
			}
		}
		time.Sleep(20 * time.Millisecond)
	}
	tb.Fatalf("%s never became ready", readyURL)
}

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress(tb testing.TB) string {
	tb.Helper()
	port, err := testenv.FreePort()
	if err != nil {
		tb.Fatal(err)
	}
	return "127.0.0.1:" + strconv.Itoa(port)
}
