package store

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/engram/engram/internal/store/journal"
)

// Backup is everything that a store held at one moment.
type Backup struct{ resources []resource }

// Backup takes a backup. It copies nothing, and reads and writes go on.
func (s *Store) Backup(ctx context.Context) (Backup, error) {
	if _, err := s.read(ctx); err != nil {
		return Backup{}, err
	}
	select {
	case s.applying <- struct{}{}:
	case <-ctx.Done():
		return Backup{}, ctx.Err()
	}
	defer s.unlock(nil)
	st, err := s.wholeState()
	if err != nil {
		return Backup{}, err
	}
	return Backup{st.all()}, nil
}

// Write writes the file that Restore takes.
func (b Backup) Write(w io.Writer) error {
	backup, err := journal.NewBackupWriter(w)
	if err != nil {
		return err
	}
	if err := save(b.resources, backup.Append); err != nil {
		return err
	}
	return backup.Finish()
}

// Restore puts a backup into a store that is new or has never been written to.
// It reads and verifies the whole backup before it touches the store, and then
// writes it in one transaction.
func Restore(ctx context.Context, location string, backup io.Reader) error {
	st, err := readBackup(ctx, backup)
	if err != nil {
		return fmt.Errorf("the backup cannot be used: %w", err)
	}
	return writeNewStore(ctx, location, st)
}

func writeNewStore(ctx context.Context, location string, st *state) error {
	if location == Memory {
		return errors.New("the memory store keeps nothing; give a SQLite file or PostgreSQL")
	}
	j, err := journal.Open(ctx, location, defaultTimeout, func(_ *journal.Journal, view journal.View) error {
		return checkUnused(view.Head)
	})
	if err != nil {
		return err
	}
	if err := errors.Join(fill(ctx, j, st), j.Close()); err != nil {
		return fmt.Errorf("store %s: %w", j, err)
	}
	return nil
}

func readBackup(ctx context.Context, r io.Reader) (*state, error) {
	backup, err := journal.NewBackupReader(r)
	if err != nil {
		return nil, err
	}
	next := func() ([]byte, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return backup.Next()
	}
	st := newState(nil) // never searched or written to, so it needs no budget
	return st, replay(st, next, func() {})
}

func fill(ctx context.Context, j *journal.Journal, st *state) error {
	tx, err := j.Lock(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := checkUnused(tx.Head); err != nil {
		return err
	}
	if err := save(st.all(), tx.Append); err != nil {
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
