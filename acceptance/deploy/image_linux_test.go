package deploy

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/launch"
)

func TestImageKeepsItsDataAcrossARestart(t *testing.T) {
	b := newBuildah(t)
	b.build(t, runtime.GOARCH)
	// As Docker does, start the volume as a copy of the image's folder, owner included.
	volume := filepath.Join(t.TempDir(), "data")
	image := b.run(t, "mount", b.run(t, "from", "engram"))
	rig.Run(t, nil, "cp", "-a", image+"/data", volume)
	checkLicences(t, image+"/licences", image+"/licences/NOTICES.md")

	t.Run("first container", func(t *testing.T) {
		server := b.start(t, volume)
		server.Do(t, "PUT", "/v1/networks/kept", `{"length":16}`)
		server.Do(t, "POST", "/v1/networks/kept/codes", `{"codes":[{"id":"a","hex":"beef"}]}`)
	})
	t.Run("second container", func(t *testing.T) {
		server := b.start(t, volume)
		if code := server.Do(t, "GET", "/v1/networks/kept/codes/a", ""); !strings.Contains(code, "beef") {
			t.Errorf("got %s", code)
		}
		server.Do(t, "GET", "/v1/backup", "")
	})
	store, err := os.Stat(filepath.Join(volume, "engram.db"))
	rig.Must(t, err)
	if store.Sys().(*syscall.Stat_t).Uid == 0 {
		t.Error("the server ran as root")
	}
}

func TestImageForArm(t *testing.T) {
	b := newBuildah(t)
	b.build(t, "arm64")
	armContainer := b.run(t, "from", "--arch", "arm64", "--pull-never", "engram")
	binary, err := elf.Open(b.run(t, "mount", armContainer) + "/engram")
	rig.Must(t, err)
	defer binary.Close()
	if dynamic := binary.Section(".interp") != nil; dynamic || binary.Machine != elf.EM_AARCH64 {
		t.Errorf("the binary is for %v, dynamically linked: %t", binary.Machine, dynamic)
	}
}

// buildah builds and runs images with no engine and no registry, in a store of its own.
type buildah struct{ flags []string }

func newBuildah(t *testing.T) buildah {
	t.Helper()
	testenv.Program(t, "buildah")
	if os.Geteuid() != 0 {
		t.Skip("needs root, for buildah's chroot")
	}
	t.Setenv("BUILDAH_ISOLATION", "chroot")
	dir := t.TempDir()
	return buildah{[]string{"--storage-driver", "vfs", "--root", dir + "/root", "--runroot", dir + "/run"}}
}

func (b buildah) run(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSpace(rig.Run(t, nil, "buildah", slices.Concat(b.flags, args)...))
}

// build makes the image "engram" from the Dockerfile. In place of the golang
// image it uses an empty one into which the host's /usr and Go are mounted.
func (b buildah) build(t *testing.T, arch string) {
	t.Helper()
	rig.Run(t, nil, "go", "mod", "download")
	builder := b.run(t, "from", "scratch")
	root := b.run(t, "mount", builder)
	for _, dir := range []string{"bin", "lib", "lib64"} {
		rig.Must(t, os.Symlink("usr/"+dir, filepath.Join(root, dir)))
	}
	rig.Must(t, os.Mkdir(filepath.Join(root, "tmp"), 0o777))
	const certificates = "/etc/ssl/certs/ca-certificates.crt"
	b.run(t, "copy", builder, certificates, certificates)
	b.run(t, "config", "--env", "PATH=/host/go/bin:/usr/bin", "--env", "GOPROXY=off",
		"--env", "GOMODCACHE=/host/modules", "--env", "GOCACHE=/host/cache", builder)
	b.run(t, "commit", builder, "builder")
	b.run(t, "build", "--format", "docker", "--tag", "engram", "--platform", "linux/"+arch, "--pull-never",
		"--build-arg", "BUILDER=localhost/builder", "--build-arg", "VERSION="+version,
		"--build-arg", "BUILDPLATFORM=linux/"+runtime.GOARCH, // which buildah 1.28 leaves empty in a FROM
		"--volume", "/usr:/usr:ro",
		"--volume", goEnv(t, "GOROOT")+":/host/go:ro",
		"--volume", goEnv(t, "GOMODCACHE")+":/host/modules:ro",
		"--volume", goEnv(t, "GOCACHE")+":/host/cache",
		rig.Path("."))
}

// start runs a new container until the test ends, and passes the image's own health check.
func (b buildah) start(t *testing.T, volume string) rig.Client {
	t.Helper()
	config := func(field string) []string {
		return strings.Fields(b.run(t, "inspect", "--type", "image", "--format",
			"{{range .Docker.Config."+field+"}}{{.}} {{end}}", "engram"))
	}
	address, container := launch.FreeAddress(t), b.run(t, "from", "engram")
	b.run(t, "config", "--volume", "/data-", container) // or buildah lays a volume of its own over ours
	run := []string{
		"run", "--volume", volume + ":/data", "--env", "ENGRAM_LISTEN=" + address,
		"--env", "ENGRAM_API_KEY=" + rig.APIKey,
		container, "--",
	}
	launch.Program(t, "http://"+address+"/readyz",
		exec.Command("buildah", slices.Concat(b.flags, run, config("Entrypoint"))...))
	b.run(t, slices.Concat(run, config("Healthcheck.Test")[1:])...)
	out := b.run(t, slices.Concat(run, config("Entrypoint"), []string{"--version"})...)
	if !strings.Contains(out, version) {
		t.Errorf("--version says %q, want %s", out, version)
	}
	return rig.Client{URL: "http://" + address, Key: rig.APIKey}
}
