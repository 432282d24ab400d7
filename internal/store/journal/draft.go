package journal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// draftLease is how long a silent replica keeps the right to finish its draft.
// A wrong clock can waste work but does no harm, because every step of a draft
// checks the head.
const draftLease = 30 * time.Second

var errSuperseded = errors.New("another replica took over the compaction")

// Draft is a snapshot being written. It counts for nothing until Publish.
type Draft struct {
	turns
	stream    int64
	base, end Position
	published Head
}

// Drafting reports whether, by this head, some replica is writing a snapshot.
func (j *Journal) Drafting(head Head) bool {
	return j.Shared() && head.Draft != 0 && time.Since(time.Unix(head.DraftSeen, 0)).Abs() < draftLease
}

// CheckRoom returns ErrFull if a snapshot of about this size would fill the
// SQLite file's disk, and so leave no room even to delete it again.
func (j *Journal) CheckRoom(bytes int64) error {
	const writeAheadBytes = 8 << 20
	if j.file == nil {
		return nil
	}
	need := bytes + bytes/16 + min(bytes, writeAheadBytes)
	if free, known := freeBytes(j.name); known && free < need {
		return fmt.Errorf("%w: compacting needs %d bytes, and %d are free", ErrFull, need, free)
	}
	return nil
}

// BeginDraft commits tx, and starts a snapshot of the state at its tip.
// Any earlier draft is void.
func (j *Journal) BeginDraft(ctx context.Context, tx *Tx) (*Draft, error) {
	d := &Draft{turns: turns{journal: j, ctx: ctx}, stream: 1 + rand.Int64N(math.MaxInt64-1), base: tx.Tip}
	tx.Draft = d.stream
	tx.DraftSeen = time.Now().Unix()
	return d, tx.Commit()
}

// Append adds a chunk to the snapshot.
func (d *Draft) Append(chunk []byte) error {
	return d.step(func(tx *Tx) error { return tx.insert(d.stream, &d.end, chunk) })
}

// Bytes returns the size of the snapshot so far.
func (d *Draft) Bytes() int64 { return d.end.Bytes }

// Publish makes the draft the store's snapshot.
func (d *Draft) Publish() error {
	err := d.step(func(tx *Tx) error {
		tx.Base = d.base
		tx.Snapshot = d.stream
		tx.SnapshotEnd = d.end
		tx.Draft = 0
		d.published = tx.Head
		return nil
	})
	if err != nil {
		return err
	}
	return d.commit()
}

// Head returns the store's head as Publish left it.
func (d *Draft) Head() Head { return d.published }

// Discard gives up the draft, so that Sweep removes its rows and another
// replica need not wait for its lease. It works after the draft's context ends.
func (d *Draft) Discard() error {
	d.abandon()
	tx, err := d.journal.Lock(context.WithoutCancel(d.ctx))
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if tx.Draft != d.stream {
		return nil
	}
	tx.Draft = 0
	tx.DraftSeen = 0
	return tx.Commit()
}

func (d *Draft) step(change func(*Tx) error) error {
	return d.do(func(tx *Tx) error {
		if tx.Draft != d.stream {
			return errSuperseded
		}
		tx.DraftSeen = time.Now().Unix()
		return change(tx)
	})
}
