package store

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/store/journal"
	"github.com/engram/engram/internal/store/record"
)

// Restore puts a backup into a store that is new or has never been written to.
// It reads and verifies the whole backup before it touches the store, and then
// writes its chunks, as they are, in one transaction.
func Restore(ctx context.Context, location string, backup io.Reader) error {
	chunks, err := readBackup(ctx, backup)
	if err != nil {
		return fmt.Errorf("the backup cannot be used: %w", err)
	}
	return writeNewStore(ctx, location, func(tx *journal.Tx) error {
		for _, chunk := range chunks {
			if err := tx.Append(chunk); err != nil {
				return err
			}
		}
		return nil
	})
}

// readBackup returns a backup's chunks, if a store could load them.
func readBackup(ctx context.Context, r io.Reader) (chunks [][]byte, err error) {
	backup, err := journal.NewBackupReader(r)
	if err != nil {
		return nil, err
	}
	err = verify(func() ([]byte, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		chunk, err := backup.Next()
		if err == nil {
			chunks = append(chunks, chunk)
		}
		return chunk, err
	})
	return chunks, err
}

// verify fails if replay would. It drops upserted codes once they are decoded,
// since making them searchable is most of a replay's work and cannot fail.
func verify(next func() ([]byte, error)) error {
	st := newState(nil) // never searched or written to, so it needs no budget
	r := record.NewReader(next)
	for r.More() {
		c, err := decodeChange(r)
		if err != nil {
			return err
		}
		if codes, ok := c.(*upsert); ok {
			codes.batch = bank.NewBatch(codes.batch.Shape())
		}
		if err := c.apply(st); err != nil {
			return corruptRecord(err)
		}
	}
	return r.Err()
}

// writeNewStore commits what fill appends, unless the store has been written to.
func writeNewStore(ctx context.Context, location string, fill func(*journal.Tx) error) error {
	if location == Memory {
		return errors.New("the memory store keeps nothing; give a SQLite file or PostgreSQL")
	}
	j, err := journal.Open(ctx, location, defaultTimeout, func(_ *journal.Journal, view journal.View) error {
		return checkUnused(view.Head)
	})
	if err != nil {
		return err
	}
	if err := errors.Join(commitFirst(ctx, j, fill), j.Close()); err != nil {
		return fmt.Errorf("store %s: %w", j, err)
	}
	return nil
}

func commitFirst(ctx context.Context, j *journal.Journal, fill func(*journal.Tx) error) error {
	tx, err := j.Lock(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := checkUnused(tx.Head); err != nil {
		return err
	}
	if err := fill(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func checkUnused(head journal.Head) error {
	if head.Tip.Row != 0 {
		return errors.New(
			"it already has data, which this command never overwrites; give a new file or an empty database")
	}
	return nil
}
