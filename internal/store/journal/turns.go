package journal

import (
	"context"
	"time"
)

// Bounds on how long background work keeps the head's lock at a time.
const (
	shortestTurn = 2 * time.Millisecond
	longestTurn  = time.Second
)

// turns runs long work as a series of transactions, so that writers get in
// between. A turn lasts as long as the wait for it did: small writes are
// barely held up, and a run of big ones cannot starve the work.
type turns struct {
	journal *Journal
	ctx     context.Context
	tx      *Tx // nil between turns
	until   time.Time
}

// do runs a short step in the current turn or a new one. An error rolls back
// the whole turn.
func (t *turns) do(step func(*Tx) error) error {
	if err := t.ctx.Err(); err != nil {
		t.abandon()
		return err
	}
	if t.tx == nil {
		asked := time.Now()
		tx, err := t.journal.Lock(t.ctx)
		if err != nil {
			return err
		}
		t.tx = tx
		t.until = time.Now().Add(min(max(time.Since(asked), shortestTurn), longestTurn))
	}
	if err := step(t.tx); err != nil {
		t.abandon()
		return err
	}
	if time.Now().Before(t.until) {
		return nil
	}
	return t.commit()
}

// repeat does a step for as long as it reports that there is more to do.
func (t *turns) repeat(step func(*Tx) (more bool, err error)) error {
	for more := true; more; {
		err := t.do(func(tx *Tx) (err error) {
			more, err = step(tx)
			return err
		})
		if err != nil {
			return err
		}
	}
	return t.commit()
}

func (t *turns) commit() error {
	if t.tx == nil {
		return nil
	}
	defer t.abandon()
	return t.tx.Commit()
}

func (t *turns) abandon() {
	if t.tx != nil {
		t.tx.Rollback()
		t.tx = nil
	}
}
