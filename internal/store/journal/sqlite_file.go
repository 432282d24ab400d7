package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const smallestSQLiteFile = 512

// CheckFile returns an error if the journal's SQLite file is no longer at its
// path. Writes to it would succeed, and be gone at the next start.
func (j *Journal) CheckFile() error {
	if j.file == nil {
		return nil
	}
	if now, err := os.Stat(j.name); err != nil || !os.SameFile(now, j.file) {
		return fmt.Errorf("%s was removed or replaced while in use", j.name)
	}
	return nil
}

// ensureFile makes a missing file, for its owner alone, and returns its real
// path. SQLite gives the write-ahead log the same permissions.
func ensureFile(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		var file *os.File
		file, err = os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
		if err == nil {
			err = file.Close()
		}
	case err != nil:
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%w: it is not a file", ErrForeign)
	case info.Size() == 0 && hasWriteAheadLog(path):
		err = fmt.Errorf("%w: the file is empty, but has a write-ahead log", ErrDamaged)
	case info.Size() == 0:
		_ = os.Chmod(path, 0o600) // fails if someone else owns it, and so chose who may read
	case info.Size() < smallestSQLiteFile:
		err = fmt.Errorf("%w: it is too short for a SQLite file", ErrForeign)
	}
	if err != nil {
		return "", err
	}
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func hasWriteAheadLog(path string) bool {
	_, err := os.Stat(path + "-wal")
	return err == nil
}
