package store

import (
	"context"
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
