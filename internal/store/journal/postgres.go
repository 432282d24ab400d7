package journal

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// postgresConnections is one each for following, writing and compacting.
	postgresConnections = 3

	// PostgreSQL ends the session of a replica that holds the head and is silent
	// for hungPatience timeouts. Others wait a little longer than that for it.
	hungPatience = 2
	lockPatience = 3

	creationLock = 0x656e6772616d // "engram"; an advisory lock
	diskFullCode = "53100"
)

// plainURL matches a URL whose only @ ends its user and password. In any other
// a piece of the password could be taken for a host, and be quoted in errors.
var plainURL = regexp.MustCompile(`^\w+://([^@/]*@)?[^@]*$`)

func isPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

func postgresDialect(timeout time.Duration) *dialect {
	return &dialect{
		shared:  true,
		timeout: timeout,
		// Settings are local to the transaction, so that they pass through a pooler.
		begin: fmt.Sprintf(`BEGIN ISOLATION LEVEL READ COMMITTED;
			SET LOCAL idle_in_transaction_session_timeout = %d;
			SET LOCAL lock_timeout = %d;
			SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`,
			(hungPatience * timeout).Milliseconds(), (lockPatience * timeout).Milliseconds()),
		lock: ` FOR UPDATE`,
		schema: `
			CREATE TABLE engram_head (id INTEGER PRIMARY KEY, format INTEGER NOT NULL, head BYTEA NOT NULL);
			CREATE TABLE engram_rows (stream BIGINT NOT NULL, number BIGINT NOT NULL,
				checksum BIGINT NOT NULL, chunk BYTEA NOT NULL, PRIMARY KEY (stream, number));
			ALTER TABLE engram_rows ALTER chunk SET STORAGE EXTERNAL`,
		explain: explainPostgres,
	}
}

func openPostgres(ctx context.Context, location string, timeout time.Duration, load Loader) (*Journal, error) {
	config, err := pgx.ParseConfig(location)
	if err != nil || !plainURL.MatchString(location) {
		// The parser's own message may quote the password.
		return nil, errors.New("the store's URL is not valid: write postgres://user:password@host:port/database, " +
			"percent-encode any @ / ? or % in the user and password, and check its options and the files that they name")
	}
	j := &Journal{
		db:      stdlib.OpenDB(*config),
		dialect: postgresDialect(timeout),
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
	if err := j.create(ctx, hasPostgresTables); err != nil {
		return err
	}
	view, err := j.View(ctx)
	if err != nil {
		return err
	}
	return load(j, view)
}

// hasPostgresTables first waits for any other replica that is making them.
func hasPostgresTables(s session) (bool, error) {
	if err := s.exec(`SELECT pg_advisory_xact_lock($1)`, int64(creationLock)); err != nil {
		return false, err
	}
	tables, err := s.number(`SELECT count(*) FROM pg_class
		WHERE relname IN ('engram_head', 'engram_rows') AND pg_table_is_visible(oid)`)
	if tables == 1 {
		err = errTableMissing
	}
	return tables > 0, err
}

func explainPostgres(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == diskFullCode {
		return fmt.Errorf("%w: %w", ErrFull, err)
	}
	return err
}
