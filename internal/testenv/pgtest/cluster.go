// Package pgtest runs throwaway PostgreSQL clusters for tests and benchmarks,
// with standbys, PgBouncer, and a proxy that makes the network to them fail.
package pgtest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver

	"github.com/engram/engram/internal/testenv"
)

// ErrNotInstalled occurs when PostgreSQL's server programs cannot be found.
var ErrNotInstalled = errors.New("needs PostgreSQL's initdb on PATH or under /usr/lib/postgresql")

// Cluster is a PostgreSQL server on a loopback port.
type Cluster struct {
	Password string

	programs, dir string
	flags         []string
	port          int
	account       *syscall.SysProcAttr
	server        *exec.Cmd
	databases     atomic.Int64
}

// NoSync is a flag for New that makes a cluster quick. Its data still survives Crash.
const NoSync = "--fsync=off"

// New makes a cluster and starts it, with default settings but for the flags.
// The caller must Close it.
func New(flags ...string) (*Cluster, error) {
	programs, err := findPrograms()
	if err != nil {
		return nil, err
	}
	c := &Cluster{Password: rand.Text(), programs: programs, flags: flags}
	c.dir, err = os.MkdirTemp("", "engram-postgres-")
	if err != nil {
		return nil, err
	}
	err = c.initialise()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Require skips or fails a test if err, from New, is not nil.
func Require(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, ErrNotInstalled) {
		tb.Skip(err)
	} else if err != nil {
		tb.Fatal(err)
	}
}

func findPrograms() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb) // the other programs may have no links
		return filepath.Dir(initdb), err
	}
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(debian) == 0 {
		return "", ErrNotInstalled
	}
	return filepath.Dir(debian[len(debian)-1]), nil
}

func (c *Cluster) initialise() (err error) {
	c.account, err = unprivileged(c.dir)
	if err != nil {
		return err
	}
	// Only the cluster's account can enter the folder.
	if err := os.WriteFile(filepath.Join(c.dir, "password"), []byte(c.Password), 0o644); err != nil {
		return err
	}
	initdb := c.command("initdb", "-D", "data", "-U", "engram", "--pwfile=password", "--auth=scram-sha-256",
		"--no-sync", "--no-locale")
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	c.port, err = testenv.FreePort()
	return err
}

// Standby starts a streaming copy of the cluster, for as long as the test.
func (c *Cluster) Standby(tb testing.TB) *Cluster {
	tb.Helper()
	dir, err := os.MkdirTemp("", "engram-standby-") //nolint:usetesting // another account must reach it
	Require(tb, err)
	standby := &Cluster{Password: c.Password, programs: c.programs, flags: c.flags, dir: dir}
	tb.Cleanup(func() { Require(tb, standby.Close()) })
	standby.account, err = unprivileged(dir)
	Require(tb, err)
	standby.port, err = testenv.FreePort()
	Require(tb, err)
	backup := standby.command("pg_basebackup", "-D", "data", "-d", c.URL("postgres"), "--write-recovery-conf",
		"--checkpoint=fast", "--no-sync")
	if output, err := backup.CombinedOutput(); err != nil {
		tb.Fatalf("pg_basebackup: %v\n%s", err, output)
	}
	Require(tb, standby.Start())
	return standby
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.programs, program), args...)
	cmd.Dir = c.dir
	cmd.SysProcAttr = c.account
	return cmd
}

// Start starts the server, and waits until it answers.
func (c *Cluster) Start() error {
	log, err := os.Create(filepath.Join(c.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	server := c.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(c.port), "-k", "")
	server.Args = append(server.Args, c.flags...)
	server.Stderr = log
	if err := server.Start(); err != nil {
		return err
	}
	c.server = server
	return awaitAnswer(c.URL("postgres"), log.Name())
}

// awaitAnswer waits until a server that has been started answers at url.
func awaitAnswer(url, logFile string) (err error) {
	deadline := time.Now().Add(time.Minute)
	for time.Now().Before(deadline) {
		err = Exec(url, "SELECT 1")
		if err == nil {
			return nil
		}
		time.Sleep(20 * time.Millisecond)
	}
	output, _ := os.ReadFile(logFile)
	return fmt.Errorf("the server did not start: %w\n%s", err, output)
}

// Crash stops the server at once, so that its next start has to recover.
func (c *Cluster) Crash() {
	if c.server != nil {
		_ = c.server.Process.Signal(syscall.SIGQUIT) // fails only if it has already gone
		_ = c.server.Wait()
		c.server = nil
	}
}

// Close stops the server and deletes its data.
func (c *Cluster) Close() error {
	c.Crash()
	return os.RemoveAll(c.dir)
}

// Address returns the server's host and port.
func (c *Cluster) Address() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(c.port)) }

// URL returns the URL of a database, with the password.
func (c *Cluster) URL(database string) string {
	return fmt.Sprintf("postgres://engram:%s@%s/%s?sslmode=disable", c.Password, c.Address(), database)
}

// NewDatabase makes an empty database and returns its URL.
func (c *Cluster) NewDatabase() (string, error) {
	name := fmt.Sprint("engram", c.databases.Add(1))
	return c.URL(name), Exec(c.URL("postgres"), "CREATE DATABASE "+name)
}

// Exec runs statements on a connection of their own.
func Exec(url, statements string) error {
	db, err := sql.Open("pgx", url)
	if err != nil {
		return err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, err = db.ExecContext(ctx, statements)
	return err
}
