package howto

import (
	"os/exec"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
)

// pythonWithNumpy returns the first Python that has numpy and Pillow. Debian's
// packages are for its own, which may not be the first on the PATH.
func pythonWithNumpy(t *testing.T) string {
	t.Helper()
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-I", "-c", "import numpy, PIL").Run() == nil {
			return python
		}
	}
	t.Skip("needs Python with numpy and Pillow")
	return ""
}

func TestPythonPagesPrintWhatTheySay(t *testing.T) {
	python := pythonWithNumpy(t)
	for _, name := range []string{"duplicate-pictures", "embeddings"} {
		page, server := rig.Read(t, "docs/howto/"+name+".md"), rig.Start(t, rig.APIKey)
		env := []string{"ENGRAM_URL=" + server.URL, "ENGRAM_API_KEY=" + server.Key}
		for range 2 {
			got := rig.Run(t, env, "env", "-C", t.TempDir(), python, "-I", "-c", blocks(t, page, "python"))
			if want := blocks(t, page, "text"); got != want {
				t.Fatalf("%s printed\n%s\nbut the page says\n%s", name, got, want)
			}
		}
	}
}
