package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// Tx is a transaction that holds the head's lock. Its View includes its own
// changes. It must end with Commit or Rollback.
type Tx struct {
	View
	start   Position  // of the log's tip
	conn    *sql.Conn // nil once the transaction has ended
	witness *witness
}

// Lock waits until no other transaction holds the head, and begins one.
func (j *Journal) Lock(ctx context.Context) (*Tx, error) {
	if err := j.CheckFile(); err != nil {
		return nil, err
	}
	return redial(func() (*Tx, error) {
		tx, err := j.begin(ctx)
		if err != nil {
			return nil, err
		}
		view, err := tx.patient().view(j.dialect.lock)
		if err != nil {
			tx.Rollback()
			return nil, err
		}
		tx.Head = view.Head
		tx.start = view.Tip
		return tx, nil
	})
}

// begin does without sql.Tx, whose one context bounds the whole transaction:
// a big write may take long, but each of its statements may not.
func (j *Journal) begin(ctx context.Context) (*Tx, error) {
	dialing := session{ctx: ctx, dialect: j.dialect}.statement()
	defer dialing.end()
	conn, err := j.db.Conn(dialing.ctx)
	if err != nil {
		return nil, dialing.explain(err)
	}
	tx := &Tx{View: View{session: session{ctx, conn, j.dialect}}, conn: conn, witness: j.witness}
	if err := tx.exec(j.dialect.begin); err != nil {
		tx.Rollback()
		return nil, err
	}
	return tx, nil
}

// patient returns a session whose statements outwait a hung lock holder.
func (tx *Tx) patient() session {
	dialect := *tx.dialect
	dialect.timeout *= lockPatience
	return session{tx.ctx, tx.on, &dialect}
}

// Append adds a chunk to the log.
func (tx *Tx) Append(chunk []byte) error { return tx.insert(logStream, &tx.Tip, chunk) }

// insert adds a chunk to the stream that ends at end, and moves end past it.
func (tx *Tx) insert(stream int64, end *Position, chunk []byte) error {
	*end = end.after(chunk)
	return tx.exec(`INSERT INTO `+tx.dialect.rows+` (stream, number, checksum, chunk) VALUES ($1, $2, $3, $4)`,
		stream, end.Row, int64(end.Checksum), chunk)
}

// Commit returns nil once the transaction is synced to disk. After any error
// but ErrUnknownFate, the transaction has left no trace.
func (tx *Tx) Commit() error {
	defer tx.Rollback()
	tx.Commits++
	if err := tx.exec(`UPDATE `+tx.dialect.head+` SET head = $1 WHERE id = 1`, tx.marshal()); err != nil {
		return err
	}
	if tx.dialect.putOffTrim != "" && tx.Tip.Bytes-tx.start.Bytes >= TrimBytes {
		if err := tx.exec(tx.dialect.putOffTrim); err != nil {
			return err
		}
	}
	if tx.witness != nil {
		if err := tx.exec(tx.witness.pragma(tx.Tip)); err != nil {
			return err
		}
	}
	err := tx.exec(`COMMIT`)
	if errors.Is(err, ErrFull) {
		return err
	}
	if err == nil {
		if tx.witness != nil {
			err = tx.witness.note(tx.Tip) // before the next transaction can begin
		}
		tx.release()
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnknownFate, err)
	}
	return nil
}

// Rollback abandons the transaction, unless it has ended.
func (tx *Tx) Rollback() {
	if tx.conn == nil {
		return
	}
	tx.ctx = context.WithoutCancel(tx.ctx) // or the connection would keep the lock
	// This fails if the database has already rolled back, or if the connection
	// is lost, which the pool then discards. Either way the transaction is over.
	_ = tx.exec(`ROLLBACK`)
	tx.release()
}

func (tx *Tx) release() {
	_ = tx.conn.Close() // only returns it to the pool
	tx.conn = nil
}
