// Package testenv finds what some tests need from outside the repository.
// A test whose need is not met skips with the reason.
package testenv

import (
	"cmp"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// DataPath returns the path of a file or folder in the public corpora, which lie
// in $ENGRAM_TEST_DATA or else in ../shared/data beside the repository.
func DataPath(name string) string {
	dir := cmp.Or(os.Getenv("ENGRAM_TEST_DATA"), filepath.Join(Root(), "..", "shared", "data"))
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Data is DataPath for a test, which it skips if there is nothing there.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	path := DataPath(name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("needs the public corpora (set ENGRAM_TEST_DATA): %v", err)
	}
	return path
}

// Program returns the path of an installed program.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		// Debian keeps servers there, off an ordinary user's PATH.
		path, err = exec.LookPath(filepath.Join("/usr/sbin", name))
	}
	if err != nil {
		tb.Skipf("needs %s on PATH", name)
	}
	return path
}

// FreePort returns a loopback port on which nothing listens.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// Root returns the repository's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}
