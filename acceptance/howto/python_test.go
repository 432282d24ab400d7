package howto

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

// pythonWith returns the first Python that has some modules. Debian's
// packages are for its own, which may not be the first on the PATH.
func pythonWith(t *testing.T, modules string) string {
	t.Helper()
	for _, python := range []string{"python3", "/usr/bin/python3", filepath.Join(testenv.Root(), ".venv", "bin", "python")} {
		if exec.Command(python, "-I", "-c", "import "+modules).Run() == nil {
			return python
		}
	}
	t.Skip("needs Python with " + modules)
	return ""
}

func TestPythonPagesPrintWhatTheySay(t *testing.T) {
	for name, modules := range map[string]string{"duplicate-pictures": "numpy, PIL", "embeddings": "numpy", "molecules": "rdkit"} {
		t.Run(name, func(t *testing.T) {
			python := pythonWith(t, modules)
			page, server := rig.Read(t, "docs/howto/"+name+".md"), rig.Start(t, rig.APIKey)
			env := []string{"ENGRAM_URL=" + server.URL, "ENGRAM_API_KEY=" + server.Key}
			for range 2 {
				got := rig.Run(t, env, "env", "-C", t.TempDir(), python, "-I", "-c", blocks(t, page, "python"))
				if want := blocks(t, page, "text"); got != want {
					t.Fatalf("printed\n%s\nbut the page says\n%s", got, want)
				}
			}
		})
	}
}
