package journal

import (
	"context"
	"database/sql"
	"math"
)

// sweepRows is how many rows one statement deletes.
const sweepRows = 16

// Sweep deletes the rows that the head no longer names, and gives their space
// back to the file system where the database allows it.
func (j *Journal) Sweep(ctx context.Context) error {
	var swept rowKey
	t := turns{journal: j, ctx: ctx}
	if err := t.repeat(swept.sweepOn); err != nil {
		return err
	}
	if j.dialect.shrink != nil {
		if err := t.repeat(j.dialect.shrink); err != nil {
			return err
		}
	}
	return j.Trim(ctx)
}

// ScrubBytes is the size of the largest store that Scrub rewrites, since writes wait meanwhile.
const ScrubBytes = 256 << 20

// Scrub has PostgreSQL rewrite the table's files after a Sweep. They would otherwise
// keep the bytes of deleted rows until their space happened to be reused.
func (j *Journal) Scrub(ctx context.Context) error {
	if j.dialect.scrub == "" {
		return nil
	}
	tx, err := j.Lock(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if tx.Bytes() > ScrubBytes {
		return nil
	}
	if err := tx.patient().exec(j.dialect.scrub); err != nil {
		return err
	}
	return tx.Commit()
}

type rowKey struct{ stream, number int64 }

// sweepOn deletes the needless rows just after k, if there are any, and moves k past them.
func (k *rowKey) sweepOn(tx *Tx) (more bool, err error) {
	next := `SELECT stream, number FROM ` + tx.dialect.rows +
		` WHERE (stream, number) > ($1, $2) ORDER BY stream, number LIMIT 1`
	err = tx.each(func(rows *sql.Rows) error {
		more = true
		return rows.Scan(&k.stream, &k.number)
	}, next, k.stream, k.number)
	if err != nil || !more {
		return false, err
	}
	first, last := k.number, min(k.number+sweepRows-1, tx.lastNeedless(k.stream))
	if last < first {
		k.number = math.MaxInt64
		return true, nil
	}
	k.number = last
	remove := `DELETE FROM ` + tx.dialect.rows + ` WHERE stream = $1 AND number BETWEEN $2 AND $3`
	return true, tx.exec(remove, k.stream, first, last)
}

// lastNeedless returns the number up to which a stream's rows may go.
func (h Head) lastNeedless(stream int64) int64 {
	switch stream {
	case logStream:
		return h.Base.Row
	case h.Snapshot, h.Draft:
		return 0
	}
	return math.MaxInt64
}
