// Package rig runs the real server, and the programs round it, for the end-to-end tests.
package rig

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/engram/engram/internal/testenv"
)

// Must ends the test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Path returns where a file of the repository is.
func Path(name string) string {
	return filepath.Join(testenv.Root(), filepath.FromSlash(name))
}

// Read returns the text of a file of the repository.
func Read(tb testing.TB, name string) string {
	tb.Helper()
	content, err := os.ReadFile(Path(name))
	Must(tb, err)
	return string(content)
}

// Run runs a program in the repository's top folder, with env added to the
// environment, and returns its output. The test skips if the program is not
// installed, and ends if it fails.
func Run(tb testing.TB, env []string, program string, args ...string) string {
	tb.Helper()
	if !filepath.IsAbs(program) {
		program = testenv.Program(tb, program)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), program, args...)
	cmd.Dir = testenv.Root()
	cmd.Stderr = &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}
