// Package clients generates a client in each language of docs/clients.md, with
// the page's own commands, and runs the page's program against a real server.
// The generators come from their package registries.
package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

func TestMain(m *testing.M) { rig.Main(m) }

var languages = []struct {
	section, tag, program, needs string

	setup string // comes before the page's commands
	// check is a file in testdata that tries what the page does not, and runCheck runs it.
	check, runCheck string
}{
	{section: "Go", tag: "go", program: "main.go", needs: "go", check: "check_test.go", runCheck: "go test ."},
	{
		section: "TypeScript", tag: "ts", program: "main.mts", needs: "npm", setup: "echo {} >package.json",
		check: "check.mts", runCheck: "npx tsc --strict --module nodenext check.mts && node check.mjs",
	},
	{
		section: "Python", tag: "python", program: "main.py", needs: "python3",
		setup: "python3 -m venv env && . env/bin/activate",
		check: "check.py", runCheck: "env/bin/python check.py",
	},
}

func TestGeneratedClientsStoreRecallTeachAndRecognise(t *testing.T) {
	testenv.Program(t, "curl")
	page := rig.Read(t, "docs/clients.md")
	for _, language := range languages {
		t.Run(language.section, func(t *testing.T) {
			testenv.Program(t, language.needs)
			server := rig.Start(t, "")
			dir := t.TempDir()
			here := strings.NewReplacer("localhost:8080", strings.TrimPrefix(server.URL, "http://"))
			write := func(name, text string) {
				rig.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(here.Replace(text)), 0o600))
			}
			run := func(script string) string {
				cmd := exec.CommandContext(t.Context(), "bash", "-e", "-c", here.Replace(script))
				cmd.Dir = dir
				output, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", script, err, output[max(0, len(output)-3_000):])
				}
				return string(output)
			}

			_, section, _ := strings.Cut(page, "\n## "+language.section+"\n")
			rig.Must(t, os.Symlink(rig.Path("samples"), filepath.Join(dir, "samples")))
			write(language.program, block(t, section, language.tag))
			output := run(language.setup + "\n" + block(t, section, "sh"))
			if want := block(t, page, "text"); !strings.HasSuffix(output, want) {
				t.Fatalf("the page says %q, but it ended with:\n%s", want, output[max(0, len(output)-3_000):])
			}
			if strings.Contains(output, "Endpoint will not be generated") {
				t.Errorf("a route was left out:\n%s", output)
			}

			write(language.check, rig.Read(t, "acceptance/clients/testdata/"+language.check))
			run(language.runCheck)
		})
	}
}

// block returns the first code block of a language.
func block(t *testing.T, text, tag string) string {
	t.Helper()
	found := regexp.MustCompile("(?ms)^```" + tag + "\n(.*?)^```$").FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("the page has no %s block", tag)
	}
	return found[1]
}
