package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	sqliteReading = "mode=ro"

	// sqliteFileAlone neither reads a write-ahead log nor makes one.
	sqliteFileAlone = "mode=ro&immutable=1"

	// sqliteWriting holds the file's lock for as long as the connection lives,
	// which is what keeps a second process out. secure_delete wipes deleted rows from the
	// pages that stay in use, and Sweep cuts the free pages off the file.
	sqliteWriting = "mode=rw&_pragma=locking_mode(exclusive)&_pragma=synchronous(full)&_pragma=fullfsync(on)" +
		"&_pragma=journal_size_limit(8388608)&_pragma=secure_delete(fast)"

	// sqliteLayout applies to a new file only, and must come before its first table.
	sqliteLayout = `PRAGMA page_size = 8192; PRAGMA auto_vacuum = incremental`
)

var sqliteDialect = dialect{
	head:    headTable,
	rows:    rowsTable,
	standby: `FALSE`,
	begin:   `PRAGMA wal_autocheckpoint = 512; BEGIN IMMEDIATE`,
	// A commit is durable without its checkpoint, which takes as long again.
	putOffTrim: `PRAGMA wal_autocheckpoint = 0`,
	schema: `
		CREATE TABLE ` + headTable + ` (id INTEGER PRIMARY KEY, format INTEGER NOT NULL, head BLOB NOT NULL);
		CREATE TABLE ` + rowsTable + ` (stream INTEGER NOT NULL, number INTEGER NOT NULL,
			checksum INTEGER NOT NULL, chunk BLOB NOT NULL, PRIMARY KEY (stream, number))`,
	shrink:  shrinkSQLite,
	trim:    `PRAGMA wal_checkpoint(TRUNCATE)`,
	explain: explainSQLite,
}

// openSQLite reads the file through a connection that cannot write, since
// merely closing one that can would move the write-ahead log into the file.
func openSQLite(ctx context.Context, path string, load Loader) (*Journal, error) {
	path, err := ensureFile(path)
	if err != nil {
		return nil, err
	}
	w, err := openWitness(path, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	reading := sqliteFileAlone
	if hasWriteAheadLog(path) {
		reading = sqliteReading
	}
	loaded, err := inspectSQLite(ctx, w, reading, load)
	if errors.Is(err, ErrFull) {
		// A reader needs a scratch file for the write-ahead log; a writer does not.
		loaded, err = inspectSQLite(ctx, w, sqliteWriting, load)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	j, err := connectSQLite(path, sqliteWriting)
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	j.witness = w
	if err := j.takeSQLite(ctx, loaded); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	j.file, err = os.Stat(path)
	if err != nil {
		return nil, errors.Join(err, j.Close())
	}
	_ = os.Remove(path + "-shm") // left by reading a write-ahead log; unused under an exclusive lock
	return j, nil
}

func connectSQLite(path, options string) (*Journal, error) {
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	uri := url.URL{Scheme: "file", Path: rooted, RawQuery: options + "&_pragma=busy_timeout(250)"}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return &Journal{db: db, dialect: &sqliteDialect, name: path}, nil
}

// inspectSQLite checks and loads the file, and returns the head that it had.
func inspectSQLite(ctx context.Context, w *witness, options string, load Loader) (Head, error) {
	j, err := connectSQLite(w.Name(), options)
	if err != nil {
		return Head{}, err
	}
	defer j.Close()

	view, err := j.viewSQLite(ctx)
	if err != nil {
		return Head{}, err
	}
	if err := w.check(view.Tip); err != nil {
		return Head{}, err
	}
	if err := checkSQLitePages(view.session); err != nil {
		return Head{}, err
	}
	return view.Head, load(j, view)
}

// viewSQLite is View for a file that may have no tables yet.
func (j *Journal) viewSQLite(ctx context.Context) (View, error) {
	empty := View{session: session{ctx, j.db, j.dialect}}
	if found, err := hasSQLiteTables(empty.session); !found {
		return empty, err
	}
	return j.View(ctx)
}

// takeSQLite locks the file, and makes the tables if it is new.
func (j *Journal) takeSQLite(ctx context.Context, loaded Head) error {
	s := session{ctx, j.db, j.dialect}
	pages, err := s.number(`PRAGMA page_count`)
	if err == nil && pages <= 1 {
		err = s.exec(sqliteLayout)
	}
	if err != nil {
		return err
	}
	if err := s.exec(`PRAGMA journal_mode = wal`); err != nil {
		return err
	}
	if err := j.create(ctx, hasSQLiteTables); err != nil {
		return err
	}
	view, err := j.View(ctx)
	if err != nil {
		return err
	}
	if view.Tip != loaded.Tip {
		return ErrInUse
	}
	// A crash may have come between a commit and its note. If this fails so will
	// the next write, but reads can go on.
	_ = j.witness.note(view.Tip)
	return nil
}

func hasSQLiteTables(s session) (bool, error) {
	all, err := s.number(`SELECT count(*) FROM sqlite_schema`)
	if all == 0 || err != nil {
		return false, err
	}
	ours, err := s.number(`SELECT count(*) FROM sqlite_schema WHERE name IN ($1, $2)`, headTable, rowsTable)
	switch {
	case err != nil:
	case ours == 0:
		err = fmt.Errorf("%w: it is some other program's SQLite database", ErrForeign)
	case ours == 1:
		err = errTableMissing
	}
	return err == nil, err
}

// checkSQLitePages finds damage that the rows' checksums cannot, such as a
// free list that would hand out a page in use.
func checkSQLitePages(s session) error {
	return s.each(func(rows *sql.Rows) error {
		var verdict string
		if err := rows.Scan(&verdict); err != nil || verdict == "ok" {
			return err
		}
		return fmt.Errorf("SQLite reports %q", verdict)
	}, `PRAGMA quick_check(1)`)
}

// shrinkSQLite moves some pages from the end of the file into free ones.
func shrinkSQLite(tx *Tx) (more bool, err error) {
	before, err := tx.number(`PRAGMA freelist_count`)
	if before == 0 || err != nil {
		return false, err
	}
	if err := tx.each(func(*sql.Rows) error { return nil }, `PRAGMA incremental_vacuum(64)`); err != nil {
		return false, err
	}
	after, err := tx.number(`PRAGMA freelist_count`)
	return after < before, err
}

func explainSQLite(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	const primary = 0xff // the part of a result code that is not detail
	switch code := failure.Code(); {
	case code&primary == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR_WRITE,
		code == sqlite3.SQLITE_IOERR_SHMOPEN, code == sqlite3.SQLITE_IOERR_SHMSIZE:
		return fmt.Errorf("%w: %w", ErrFull, err)
	case code&primary == sqlite3.SQLITE_BUSY:
		return ErrInUse
	case code&primary == sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%w: it is not a SQLite file", ErrForeign)
	case code&primary == sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return err
}
