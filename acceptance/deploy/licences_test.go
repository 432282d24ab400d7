package deploy

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
)

// checkLicences holds what an archive or an image ships against what the licences ask for.
func checkLicences(t *testing.T, folder, noticesFile string) {
	t.Run("terms in subfolders", func(t *testing.T) {
		for file, want := range map[string]string{
			"go/LICENSE":                                             "The Go Authors",
			"github.com/tphakala/go-aac/LICENSE":                     "LESSER GENERAL PUBLIC LICENSE",
			"github.com/pion/opus/LICENSES/BSD-2-Clause.txt":         "Redistribution",
			"github.com/pion/opus/LICENSES/BSD-3-Clause.txt":         "Redistribution",
			"gonum.org/v1/gonum/THIRD_PARTY_LICENSES/Cephes-LICENSE": "Moshier",
		} {
			if text, err := os.ReadFile(filepath.Join(folder, file)); !bytes.Contains(text, []byte(want)) {
				t.Errorf("%s lacks %q: %v", file, want, err)
			}
		}
	})
	t.Run("source", func(t *testing.T) {
		for archive, want := range map[string]string{"go-aac.tar.gz": "aac.go", "engram.tar.gz": "cmd/server/main.go"} {
			if !strings.Contains(rig.Run(t, nil, "tar", "-tzf", filepath.Join(folder, "source", archive)), want) {
				t.Errorf("%s lacks %s", archive, want)
			}
		}
	})
	t.Run("credits for the weights", func(t *testing.T) {
		notices, err := os.ReadFile(noticesFile)
		rig.Must(t, err)
		for _, want := range append(trainingCredits(t), "creativecommons.org/licenses/by/4.0") {
			if !bytes.Contains(notices, []byte(want)) {
				t.Errorf("the notices lack %q", want)
			}
		}
	})
}

// trainingCredits returns the credit and the licence in each row of the model card that names a CC BY licence.
func trainingCredits(t *testing.T) (credits []string) {
	for line := range strings.Lines(rig.Read(t, "training/README.md")) {
		if cells := strings.Split(line, "|"); len(cells) == 5 && strings.Contains(cells[3], "CC BY") {
			credits = append(credits, cells[2]+"|"+cells[3])
		}
	}
	if credits == nil {
		t.Fatal("the model card credits nothing")
	}
	return credits
}

// checkTheDecoderCanBeReplaced follows the steps in NOTICES.md.
func checkTheDecoderCanBeReplaced(t *testing.T, folder string) {
	_, steps, _ := strings.Cut(rig.Read(t, "NOTICES.md"), "```sh\n")
	steps, _, _ = strings.Cut(steps, "```")
	source := filepath.Join(folder, "source")
	// With these settings it shares the release's compiled packages.
	env := []string{"CGO_ENABLED=0", "GOFLAGS=-trimpath", "SOURCE=" + source}
	rig.Run(t, env, "sh", "-ec", `cd "$SOURCE"`+"\n"+steps)
	built := rig.Run(t, nil, "go", "version", "-m", filepath.Join(source, "engram", "server"))
	if !strings.Contains(built, "../go-aac") {
		t.Errorf("the decoder was not replaced:\n%s", built)
	}
}
