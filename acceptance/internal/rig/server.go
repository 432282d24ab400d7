package rig

import (
	"os/exec"
	"testing"

	"github.com/engram/engram/internal/testenv/launch"
)

// The keys of a test's server. The first holds characters that a WebSocket subprotocol may not.
const (
	APIKey  = "test/api+key=0123456789"
	ReadKey = "test-read-key-0123456789"
)

// Main is the TestMain of a package that calls Start.
func Main(m *testing.M) { launch.Main(m) }

// Start runs the server with an empty store until the test ends. With an
// apiKey, it also takes ReadKey.
func Start(tb testing.TB, apiKey string) Client {
	tb.Helper()
	cmd := exec.Command(launch.Binary(tb))
	if apiKey != "" {
		cmd.Env = []string{"ENGRAM_API_KEY=" + apiKey, "ENGRAM_READ_KEY=" + ReadKey}
	}
	return Client{URL: launch.ForTest(tb, cmd).URL, Key: apiKey}
}
