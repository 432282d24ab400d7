package rig

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/engram/engram/internal/testenv"
)

// The keys of a test's server. The first holds characters that a WebSocket subprotocol may not.
const (
	APIKey  = "test/api+key=0123456789"
	ReadKey = "test-read-key-0123456789"
)

var (
	binary string // where Main has the server built
	build  = sync.OnceValues(func() ([]byte, error) {
		return exec.Command("go", "build", "-C", testenv.Root(), "-o", binary, "./cmd/server").CombinedOutput()
	})
)

// Main is the TestMain of a package that calls Start.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "engram-acceptance")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "engram")
	m.Run()
}

// Start runs the server with an empty store until the test ends. With an
// apiKey, it also takes ReadKey.
func Start(tb testing.TB, apiKey string) Client {
	tb.Helper()
	if out, err := build(); err != nil {
		tb.Fatalf("building the server: %v\n%s", err, out)
	}
	return StartCommand(tb, exec.Command(binary), apiKey)
}

// StartCommand is Start for a server built in some other way.
func StartCommand(tb testing.TB, cmd *exec.Cmd, apiKey string) Client {
	tb.Helper()
	address := FreeAddress(tb)
	cmd.Dir = tb.TempDir()
	cmd.Env = []string{"ENGRAM_LISTEN=" + address}
	if apiKey != "" {
		cmd.Env = append(cmd.Env, "ENGRAM_API_KEY="+apiKey, "ENGRAM_READ_KEY="+ReadKey)
	}
	Serve(tb, "http://"+address+"/readyz", cmd)
	return Client{URL: "http://" + address, Key: apiKey}
}

// Serve starts a program, waits until readyURL answers 200, and stops the
// program when the test ends. Its log is shown if the test failed.
func Serve(tb testing.TB, readyURL string, cmd *exec.Cmd) {
	tb.Helper()
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	Must(tb, cmd.Start())
	tb.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		if err := cmd.Wait(); tb.Failed() {
			tb.Logf("%s ended with %v:\n%s", cmd, err, &log)
		}
	})
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if response, err := http.Get(readyURL); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return
			}
		}
	}
	tb.Fatalf("%s never became ready", readyURL)
}

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(tb, err)
	defer listener.Close()
	return listener.Addr().String()
}
