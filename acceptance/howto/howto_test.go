// Package howto runs the commands in the README and in docs/howto exactly as they are written.
package howto

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

func TestMain(m *testing.M) { rig.Main(m) }

// callers says how to run the code blocks of each language.
var callers = []struct {
	language, file string
	command        []string
}{
	{"sh", "caller.sh", []string{"bash", "-e", "-o", "pipefail"}},
	{"python", "caller.py", []string{"python3", "-I"}},
	{"go", "caller.go", []string{"go", "run"}},
}

// Each caller must print the page's text block, with a key and without, and
// again on a second run.
func TestCallersPrintWhatThePageSays(t *testing.T) {
	testenv.Program(t, "curl")
	testenv.Program(t, "jq")
	pages := map[string][]string{
		"image-hashes": {"sh", "python", "go"}, "voice-command": {"sh"}, "gestures": {"sh"}, "events": {"sh"},
	}
	for name, languages := range pages {
		page := rig.Read(t, "docs/howto/"+name+".md")
		for _, caller := range callers {
			if !slices.Contains(languages, caller.language) {
				continue
			}
			t.Run(name+"/"+caller.language, func(t *testing.T) {
				file := filepath.Join(t.TempDir(), caller.file)
				rig.Must(t, os.WriteFile(file, []byte(blocks(t, page, caller.language)), 0o600))
				keyed := rig.Start(t, rig.APIKey)
				for _, server := range []rig.Client{rig.Start(t, ""), keyed, keyed} {
					env := []string{"ENGRAM_URL=" + server.URL, "ENGRAM_API_KEY=" + server.Key}
					got := rig.Run(t, env, caller.command[0], append(caller.command[1:], file)...)
					if want := blocks(t, page, "text"); got != want {
						t.Fatalf("printed\n%s\nbut the page says\n%s", got, want)
					}
				}
			})
		}
	}
}

func TestTheREADMEsCommandsRecallAndRecognise(t *testing.T) {
	testenv.Program(t, "curl")
	curls := regexp.MustCompile(`(?m)^curl .*$`).FindAllString(blocks(t, rig.Read(t, "README.md"), "sh"), -1)
	script := strings.ReplaceAll(strings.Join(curls, "\n"), "localhost:8080", rig.Start(t, "").URL)
	got := rig.Run(t, nil, "bash", "-e", "-c", script)
	for _, want := range []string{`"match":{"id":"cat","correlation":0.75,"distance":8,`, `"match":{"word":"lights",`} {
		if !strings.Contains(got, want) || strings.Contains(got, `"detail"`) {
			t.Errorf("printed\n%s\nbut the README says %s", got, want)
		}
	}
}

// blocks joins a page's code blocks of one language.
func blocks(t *testing.T, page, language string) string {
	t.Helper()
	var code strings.Builder
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		code.WriteString(match[1])
	}
	if code.Len() == 0 {
		t.Fatalf("the page has no %s block", language)
	}
	return code.String()
}
