package pgtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram/engram/internal/testenv"
)

const pgBouncerConfig = `[databases]
* = host=127.0.0.1 port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
`

// PgBouncer puts PgBouncer, in transaction mode, before the cluster for as long
// as the test. It returns the URL that reaches the database at url through it.
func (c *Cluster) PgBouncer(tb testing.TB, url string) string {
	tb.Helper()
	program := testenv.Program(tb, "pgbouncer")
	port, err := testenv.FreePort()
	Require(tb, err)
	dir, err := os.MkdirTemp(c.dir, "pgbouncer-") //nolint:usetesting // another account must reach it
	Require(tb, err)
	account, err := unprivileged(dir)
	Require(tb, err)
	Require(tb, os.WriteFile(filepath.Join(dir, "config"), fmt.Appendf(nil, pgBouncerConfig, c.port, port), 0o644))
	Require(tb, os.WriteFile(filepath.Join(dir, "users"), fmt.Appendf(nil, "%q %q\n", "engram", c.Password), 0o644))
	log, err := os.Create(filepath.Join(dir, "log"))
	Require(tb, err)
	defer log.Close()

	cmd := exec.Command(program, "config")
	cmd.Dir = dir
	cmd.SysProcAttr = account
	cmd.Stderr = log
	Require(tb, cmd.Start())
	tb.Cleanup(func() {
		_ = cmd.Process.Kill() // fails only if it has already gone
		_ = cmd.Wait()
	})
	url = strings.Replace(url, c.Address(), fmt.Sprint("127.0.0.1:", port), 1)
	Require(tb, awaitAnswer(url, log.Name()))
	return url
}
