package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"regexp"
	"sync"
	"time"
)

// Journal is an open log. It is safe for concurrent use.
type Journal struct {
	db      *sql.DB
	dialect *dialect
	name    string
	file    os.FileInfo // of the SQLite file at name, when it was opened
	witness *witness    // nil unless a SQLite file is open for writing

	closeWitness sync.Once
}

// dialect holds all that differs between the databases once they are open.
type dialect struct {
	shared     bool          // whether other processes may write too
	timeout    time.Duration // for a statement to make progress; 0 if statements are never cut short
	head, rows string        // the tables' names
	standby    string        // an expression that is true where the data may be stale
	begin      string        // starts a transaction
	lock       string        // ends a SELECT that must lock the head
	schema     string        // makes the tables
	shrink     func(*Tx) (more bool, err error)
	scrub      string            // rewrites the rows' files without what was deleted, if Sweep leaves that there
	trim       string            // frees what a big transaction left behind, if anything
	putOffTrim string            // keeps the next commit from doing that itself
	explain    func(error) error // adds one of this package's errors, if one fits
}

const (
	headTable = "engram_head"
	rowsTable = "engram_rows"
)

// connectionString matches what was meant for a database server, and so must
// not become the name of a file.
var connectionString = regexp.MustCompile(`(?i)://|postgres(ql)?:|password\s*=`)

var errTableMissing = fmt.Errorf("%w: one of the tables %s and %s is missing", ErrDamaged, headTable, rowsTable)

// A Loader reads the store as it is at start-up. If it fails, so does Open.
type Loader func(*Journal, View) error

// Open opens or makes the store at location, which is a postgres:// URL or the
// path of a SQLite file. It calls load before it writes anything to a store
// that exists, so that one which is refused stays as it was. The timeout
// bounds how long PostgreSQL may take over each row that it sends or takes.
func Open(ctx context.Context, location string, timeout time.Duration, load Loader) (*Journal, error) {
	switch {
	case isPostgres(location):
		return openPostgres(ctx, location, timeout, load)
	case location == "" || connectionString.MatchString(location):
		// The location is not quoted, since it may hold a password.
		return nil, errors.New("the store must be the path of a SQLite file or a URL that starts with postgres://")
	}
	j, err := openSQLite(ctx, location, load)
	if errors.Is(err, ErrDamaged) {
		return nil, fmt.Errorf(
			"store %[1]q: %[2]w. Restore a backup, or go on with what is left: engram salvage --store new.db %[1]q",
			location, err)
	}
	if err != nil {
		return nil, fmt.Errorf("store %q: %w", location, err)
	}
	return j, nil
}

// String says where the journal is, without any secret.
func (j *Journal) String() string { return j.name }

// Shared reports whether other processes may write to the journal too.
func (j *Journal) Shared() bool { return j.dialect.shared }

// Close lets go of the database.
func (j *Journal) Close() error {
	err := j.db.Close()
	if w := j.witness; w != nil {
		j.closeWitness.Do(func() { err = errors.Join(err, w.Close()) })
	}
	return err
}

// View returns the store as of the last commit.
func (j *Journal) View(ctx context.Context) (View, error) {
	return redial(func() (View, error) { return session{ctx, j.db, j.dialect}.view("") })
}

// TrimBytes is how much the log may grow between calls of Trim. A transaction
// of this size leaves the trimming to that call, and so is answered sooner.
const TrimBytes = 4 << 20

// Trim gives back the scratch space of a big transaction.
func (j *Journal) Trim(ctx context.Context) error {
	if j.dialect.trim == "" {
		return nil
	}
	return session{ctx, j.db, j.dialect}.exec(j.dialect.trim)
}

// create makes the tables unless hasTables, asked in the same transaction,
// finds that they are there.
func (j *Journal) create(ctx context.Context, hasTables func(session) (bool, error)) error {
	tx, err := j.begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if found, err := hasTables(tx.session); found || err != nil {
		return err
	}
	if err := tx.exec(j.dialect.schema); err != nil {
		return err
	}
	insert := `INSERT INTO ` + j.dialect.head + ` (id, format, head) VALUES (1, $1, $2)`
	if err := tx.exec(insert, Format, Head{}.marshal()); err != nil {
		return err
	}
	return tx.Commit()
}

// redial tries again after a prompt failure, because a pooled connection is
// found to have died only when it is used.
func redial[T any](attempt func() (T, error)) (T, error) {
	const prompt = 100 * time.Millisecond
	start := time.Now()
	result, err := attempt()
	for retry := 0; err != nil && retry < postgresConnections && time.Since(start) < prompt; retry++ {
		result, err = attempt()
	}
	return result, err
}
