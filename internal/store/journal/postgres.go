package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// postgresConnections is one each for following, writing and compacting.
	postgresConnections = 3

	// PostgreSQL ends the session of a replica that holds the head and is silent
	// for hungPatience timeouts. Others wait a little longer than that for it.
	hungPatience = 2
	lockPatience = 3
)

// The SQLSTATEs that get a treatment of their own.
const (
	readOnlyCode  = "25006"
	forbiddenCode = "42501"
	diskFullCode  = "53100"
)

// plainURL matches a URL whose only @ ends its user and password. In any other
// a piece of the password could be taken for a host, and be quoted in errors.
var plainURL = regexp.MustCompile(`^\w+://([^@/]*@)?[^@]*$`)

func isPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

func postgresDialect(timeout time.Duration, home postgresHome) *dialect {
	head := quote(home.schema, headTable)
	rows := quote(home.schema, rowsTable)
	return &dialect{
		shared:  true,
		timeout: timeout,
		head:    head,
		rows:    rows,
		standby: `pg_is_in_recovery()`,
		// Settings are local to the transaction, so that they pass through a pooler.
		begin: fmt.Sprintf(`BEGIN ISOLATION LEVEL READ COMMITTED;
			SET LOCAL idle_in_transaction_session_timeout = %d;
			SET LOCAL lock_timeout = %d;
			SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`,
			(hungPatience * timeout).Milliseconds(), (lockPatience * timeout).Milliseconds()),
		lock: ` FOR UPDATE`,
		schema: `
			CREATE TABLE ` + head + ` (id INTEGER PRIMARY KEY, format INTEGER NOT NULL, head BYTEA NOT NULL);
			CREATE TABLE ` + rows + ` (stream BIGINT NOT NULL, number BIGINT NOT NULL,
				checksum BIGINT NOT NULL, chunk BYTEA NOT NULL, PRIMARY KEY (stream, number));
			ALTER TABLE ` + rows + ` ALTER chunk SET STORAGE EXTERNAL`,
		// Only the table's owner may do this. While it waits for a lock, so does every write.
		// The rebuilt index counts any deleted rows that had to be kept.
		scrub: `DO $scrub$ BEGIN
			SET LOCAL lock_timeout = '1s';
			CLUSTER ` + rows + ` USING ` + rowsTable + `_pkey;
			IF (SELECT reltuples FROM pg_class WHERE oid = $name$` + quote(home.schema, rowsTable+"_pkey") + `$name$::regclass)
				> (SELECT count(*) FROM ` + rows + `) THEN
				RAISE 'an older transaction can still see deleted rows, so their bytes have not been erased';
			END IF;
			EXCEPTION WHEN insufficient_privilege THEN NULL;
			END $scrub$`,
		explain: func(err error) error { return explainPostgres(err, home) },
	}
}

func openPostgres(ctx context.Context, location string, timeout time.Duration, load Loader) (*Journal, error) {
	config, err := pgx.ParseConfig(location)
	if err != nil || !plainURL.MatchString(location) {
		// The parser's own message may quote the password.
		return nil, errors.New("the store's URL is not valid: write postgres://user:password@host:port/database, " +
			"percent-encode any @ / ? or % in the user and password, " +
			"and check its options and the files that they name")
	}
	j := &Journal{
		db:      sql.OpenDB(newConnector(*config)),
		dialect: postgresDialect(timeout, postgresHome{}), // until the home is known
		name:    fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database),
	}
	j.db.SetMaxOpenConns(postgresConnections)
	j.db.SetMaxIdleConns(postgresConnections)
	if err := j.loadPostgres(ctx, load); err != nil {
		return nil, fmt.Errorf("store %s: %w", j, errors.Join(err, j.Close()))
	}
	return j, nil
}

func (j *Journal) loadPostgres(ctx context.Context, load Loader) error {
	home, err := findHome(session{ctx, j.db, j.dialect})
	if err != nil {
		return err
	}
	j.dialect = postgresDialect(j.dialect.timeout, home)
	j.name += "?search_path=" + url.QueryEscape(home.schema)
	if err := j.create(ctx, home.hasTables); err != nil {
		return err
	}
	view, err := j.View(ctx)
	if err != nil {
		return err
	}
	return load(j, view)
}

func explainPostgres(err error, home postgresHome) error {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case ok && failure.Code == diskFullCode:
		return fmt.Errorf("%w: %w", ErrFull, err)
	case ok && failure.Code == forbiddenCode && home.role != "":
		// Only a refusal of the schema points into the statement.
		return fmt.Errorf("%w; have the database's owner run: %s", err, home.grants(failure.Position != 0))
	}
	return err
}
