package wyoming

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/engram/engram/internal/testenv"
)

// pythonWithWyoming returns the first Python that has the protocol's own package.
func pythonWithWyoming(t *testing.T) string {
	t.Helper()
	for _, python := range []string{filepath.Join(testenv.Root(), ".venv", "bin", "python"), "python3"} {
		if exec.CommandContext(t.Context(), python, "-I", "-c", "import wyoming").Run() == nil {
			return python
		}
	}
	t.Skip("needs the Python package wyoming, in .venv or for python3")
	return ""
}

func TestTheReferencePackageWakesAndTranscribes(t *testing.T) {
	python := pythonWithWyoming(t)
	s := newService(t, time.Minute)
	s.call("DELETE", "radio", "")
	s.teachCommand()
	args := []string{"-I", filepath.Join("testdata", "client.py"), "tcp://" + s.address}
	for _, samples := range [][]byte{inOneBreath(t, "lights-1", "music-1"), said(t, "untaught")} {
		file := filepath.Join(t.TempDir(), "audio.raw")
		if err := os.WriteFile(file, samples, 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, file)
	}
	const want = `speech to text: engram in cy, en
wake words: window
not detected; transcript 'lights music' in cy
detected window; transcript '' in cy
`
	if got, err := exec.CommandContext(t.Context(), python, args...).CombinedOutput(); err != nil ||
		string(got) != want {
		t.Errorf("got %v and\n%swant\n%s", err, got, want)
	}
}
