package journal

import (
	"context"
	"database/sql"
	"fmt"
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

// statement returns the context of one statement.
func (s session) statement() (context.Context, context.CancelFunc) {
	if s.dialect.timeout == 0 {
		// Interrupting SQLite costs the connection, and with it the file's lock.
		return context.Background(), func() {}
	}
	return context.WithTimeout(s.ctx, s.dialect.timeout)
}

func (s session) exec(query string, args ...any) error {
	ctx, cancel := s.statement()
	defer cancel()
	_, err := s.on.ExecContext(ctx, query, args...)
	return s.dialect.explain(err)
}

// each calls scan for each row of a query's result.
func (s session) each(scan func(*sql.Rows) error, query string, args ...any) error {
	ctx, cancel := s.statement()
	defer cancel()
	rows, err := s.on.QueryContext(ctx, query, args...)
	if err != nil {
		return s.dialect.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	return s.dialect.explain(rows.Err())
}

// number returns the result of a query for one number.
func (s session) number(query string) (n int64, err error) {
	err = s.each(func(rows *sql.Rows) error { return rows.Scan(&n) }, query)
	return n, err
}

// view reads the head. The clause ends the SELECT.
func (s session) view(clause string) (View, error) {
	var (
		format int64
		data   []byte
	)
	scan := func(rows *sql.Rows) error { return rows.Scan(&format, &data) }
	if err := s.each(scan, `SELECT format, head FROM engram_head WHERE id = 1`+clause); err != nil {
		return View{}, err
	}
	if data == nil {
		return View{}, fmt.Errorf("%w: the head is missing", ErrDamaged)
	}
	head, err := parseHead(format, data)
	return View{Head: head, session: s}, err
}
