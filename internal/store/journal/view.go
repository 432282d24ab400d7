package journal

import (
	"database/sql"
	"fmt"
	"io"
)

// pageRows is how many rows a Cursor fetches at a time.
const pageRows = 32

// View is the store as of one commit. The zero View is an empty store.
type View struct {
	Head
	session
}

// ReadSnapshot returns a Cursor over the snapshot.
func (v View) ReadSnapshot() *Cursor {
	return &Cursor{session: v.session, stream: v.Snapshot, end: v.SnapshotEnd}
}

// ReadLog returns a Cursor over the log from a position to its tip. If the
// position is from another history, the Cursor fails before it gives a chunk.
func (v View) ReadLog(from Position) *Cursor {
	return &Cursor{session: v.session, stream: logStream, at: from, end: v.Tip}
}

// Cursor reads a run of chunks and verifies each.
type Cursor struct {
	session
	stream  int64
	at, end Position
	page    []row
}

type row struct {
	number, checksum int64
	chunk            []byte
}

// Position returns the position after the last chunk given.
func (c *Cursor) Position() Position { return c.at }

// Next returns the next chunk, or io.EOF after the last.
func (c *Cursor) Next() ([]byte, error) {
	if c.at == c.end {
		return nil, io.EOF
	}
	if c.at.Row >= c.end.Row {
		return nil, c.damaged(c.end.Row, "does not match the head")
	}
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	if len(c.page) == 0 {
		if err := c.fetch(); err != nil {
			return nil, err
		}
	}
	if len(c.page) == 0 || c.page[0].number != c.at.Row+1 {
		return nil, c.damaged(c.at.Row+1, "is missing")
	}
	next := c.page[0]
	after := c.at.after(next.chunk)
	if after.Checksum != uint64(next.checksum) {
		return nil, c.damaged(next.number, "fails its checksum")
	}
	c.at = after
	c.page = c.page[1:]
	return next.chunk, nil
}

func (c *Cursor) fetch() error {
	c.page = make([]row, 0, pageRows)
	query := `SELECT number, checksum, chunk FROM ` + c.dialect.rows +
		` WHERE stream = $1 AND number > $2 AND number <= $3 ORDER BY number`
	return c.each(func(rows *sql.Rows) error {
		var r row
		err := rows.Scan(&r.number, &r.checksum, &r.chunk)
		c.page = append(c.page, r)
		return err
	}, query, c.stream, c.at.Row, min(c.at.Row+pageRows, c.end.Row))
}

func (c *Cursor) damaged(number int64, problem string) error {
	stream := "snapshot"
	if c.stream == logStream {
		stream = "log"
	}
	return fmt.Errorf("%w: row %d of the %s %s", ErrDamaged, number, stream, problem)
}
