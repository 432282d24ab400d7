package wyoming

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/engram/engram/internal/testenv"
)

// pythonWith returns the first Python that has a package.
func pythonWith(t *testing.T, module string) string {
	t.Helper()
	for _, python := range []string{filepath.Join(testenv.Root(), ".venv", "bin", "python"), "python3"} {
		if exec.CommandContext(t.Context(), python, "-I", "-c", "import "+module).Run() == nil {
			return python
		}
	}
	t.Skipf("needs the Python package %s, in .venv or for python3", module)
	return ""
}

func TestTheReferencePackageWakesAndTranscribes(t *testing.T) {
	python := pythonWith(t, "wyoming")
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
