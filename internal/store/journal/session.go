package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// session runs statements on the pool or inside one transaction.
type session struct {
	ctx     context.Context
	on      querier
	dialect *dialect
}

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// statement is one exchange with the database, which ends if it makes no progress.
type statement struct {
	ctx     context.Context
	dialect *dialect
	cancel  context.CancelCauseFunc
	timer   *time.Timer // nil if the statement is never cut short
}

var errNoProgress = errors.New("the database made no progress")

func (s session) statement() statement {
	if s.dialect.timeout == 0 {
		// Interrupting SQLite costs the connection, and with it the file's lock.
		return statement{ctx: context.Background(), dialect: s.dialect}
	}
	ctx, cancel := context.WithCancelCause(s.ctx)
	timer := time.AfterFunc(s.dialect.timeout, func() { cancel(errNoProgress) })
	return statement{ctx: ctx, dialect: s.dialect, cancel: cancel, timer: timer}
}

// progressed gives the statement its whole timeout again.
func (s statement) progressed() {
	if s.timer != nil {
		s.timer.Reset(s.dialect.timeout)
	}
}

func (s statement) end() {
	if s.timer != nil {
		s.timer.Stop()
		s.cancel(nil)
	}
}

// explain tells a timeout from the caller's own cancellation, and lets the dialect name the rest.
func (s statement) explain(err error) error {
	if err != nil && errors.Is(context.Cause(s.ctx), errNoProgress) {
		return fmt.Errorf("%w for %v", errNoProgress, s.dialect.timeout)
	}
	return s.dialect.explain(err)
}

func (s session) exec(query string, args ...any) error {
	statement := s.statement()
	defer statement.end()
	_, err := s.on.ExecContext(statement.ctx, query, args...)
	return statement.explain(err)
}

// each calls scan for each row of a query's result.
func (s session) each(scan func(*sql.Rows) error, query string, args ...any) error {
	statement := s.statement()
	defer statement.end()
	rows, err := s.on.QueryContext(statement.ctx, query, args...)
	if err != nil {
		return statement.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		statement.progressed()
		err := scan(rows)
		if err != nil && statement.ctx.Err() != nil {
			return statement.explain(err)
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	return statement.explain(rows.Err())
}

// number returns the result of a query for one number.
func (s session) number(query string, args ...any) (n int64, err error) {
	err = s.each(func(rows *sql.Rows) error { return rows.Scan(&n) }, query, args...)
	return n, err
}

// view reads the head. The clause ends the SELECT.
func (s session) view(clause string) (View, error) {
	var (
		format  int64
		data    []byte
		standby bool
	)
	scan := func(rows *sql.Rows) error { return rows.Scan(&format, &data, &standby) }
	query := `SELECT format, head, ` + s.dialect.standby + ` FROM ` + s.dialect.head + ` WHERE id = 1` + clause
	if err := s.each(scan, query); err != nil {
		return View{}, err
	}
	if standby {
		// Its head may be old, and a replica would then go back to it.
		return View{}, errors.New("the database is a standby, not the primary")
	}
	if data == nil {
		return View{}, fmt.Errorf("%w: the head is missing", ErrDamaged)
	}
	head, err := parseHead(format, data)
	return View{Head: head, session: s}, err
}
