package deploy

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv/launch"
)

const (
	module  = "github.com/engram/engram"
	version = "v0.0.1-check"
)

func TestReleaseArchive(t *testing.T) {
	dist := t.TempDir()
	sums := rig.Run(t, []string{"DIST=" + dist}, rig.Path("deploy/release.sh"), version,
		runtime.GOOS+"/"+runtime.GOARCH)
	name := fmt.Sprintf("engram_%s_%s_%s", version[1:], runtime.GOOS, runtime.GOARCH)
	archive := filepath.Join(dist, name+".tar.gz")
	content, err := os.ReadFile(archive)
	rig.Must(t, err)
	if want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(content), name); sums != want {
		t.Errorf("the checksums are %q, want %q", sums, want)
	}
	rig.Run(t, nil, "tar", "-C", dist, "-xzf", archive)
	checkStandsAlone(t, filepath.Join(dist, name, "engram"))
	checkLicences(t, filepath.Join(dist, name, "licences"), filepath.Join(dist, name, "NOTICES.md"))
	checkTheDecoderCanBeReplaced(t, filepath.Join(dist, name, "licences"))
}

func TestTheNoticesNameEveryLinkedModule(t *testing.T) {
	notices := rig.Read(t, "NOTICES.md")
	for _, system := range []string{"linux", "darwin", "windows"} {
		linked := rig.Run(t, []string{"GOOS=" + system}, "go", "list", "-deps", "-f",
			"{{with .Module}}{{.Path}}{{end}}", "./cmd/server")
		for _, path := range slices.Compact(slices.Sorted(strings.FieldsSeq(linked))) {
			if path != module && !strings.Contains(notices, "`"+path+"`") {
				t.Errorf("NOTICES.md lacks %s, which is linked on %s", path, system)
			}
		}
	}
}

// The working tree is committed to a scratch repository that git takes for
// the module's own, and the libraries come from the local module cache.
func TestGoInstallFromGit(t *testing.T) {
	dir := t.TempDir()
	repository := filepath.Join(dir, "engram.git")
	rig.Run(t, nil, "git", "init", "--bare", repository)
	git := []string{
		"--git-dir", repository, "--work-tree", rig.Path("."),
		"-c", "user.name=check", "-c", "user.email=check@example.invalid",
	}
	commands := [][]string{{"add", "--all"}, {"commit", "--no-gpg-sign", "--message", "check"}, {"tag", version}}
	for _, command := range commands {
		rig.Run(t, nil, "git", append(git, command...)...)
	}
	rig.Run(t, nil, "go", "mod", "download")
	rig.Run(t, []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
		"GIT_ALLOW_PROTOCOL=file", "GOPRIVATE=" + module, "GOSUMDB=off",
		"GOPROXY=file://" + goEnv(t, "GOMODCACHE") + "/cache/download",
		"GOMODCACHE=" + filepath.Join(dir, "modules"), "GOBIN=" + dir,
		"CGO_ENABLED=0", // with -trimpath, shares the release's compiled packages
	}, "go", "install", "-modcacherw", "-trimpath", module+"/cmd/server@"+version)
	checkStandsAlone(t, filepath.Join(dir, "server"))
}

// checkStandsAlone runs a binary in an empty folder.
func checkStandsAlone(t *testing.T, binary string) {
	t.Helper()
	if out := rig.Run(t, nil, binary, "--version"); !strings.Contains(out, version) {
		t.Errorf("--version says %q, want %s", out, version)
	}
	if out := rig.Run(t, nil, binary, "--help"); !strings.Contains(out, "ENGRAM_LISTEN") {
		t.Errorf("--help does not explain the settings:\n%s", out)
	}
	server := rig.Client{URL: launch.ForTest(t, exec.Command(binary)).URL}
	for page, want := range map[string]string{
		"/":               "console/app.js",
		"/console/app.js": "import",
		"/docs":           "openapi.yaml",
		"/openapi.yaml":   "/v1/networks",
	} {
		if !strings.Contains(server.Do(t, "GET", page, ""), want) {
			t.Errorf("%s lacks %q", page, want)
		}
	}
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(rig.Run(t, nil, "go", "env", name))
}
