package journal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Inspect shows a damaged SQLite file to look, unchecked and without writing
// to it: once as it is, and once without its write-ahead log if it has one.
// It returns the number of the last row that is known to have been acknowledged.
func Inspect(ctx context.Context, path string, look func(View)) (lastRow int64, err error) {
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return 0, err
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return 0, err
	}
	ways := []string{sqliteFileAlone}
	if hasWriteAheadLog(path) {
		ways = []string{sqliteReading, sqliteFileAlone}
	}
	var tip Position
	for _, options := range ways {
		head, err := inspectOnce(ctx, path, options, look)
		if err != nil && !errors.Is(err, ErrDamaged) {
			return 0, err
		}
		if head.Tip.Row > tip.Row {
			tip = head.Tip
		}
	}
	w, err := openWitness(path, os.O_RDONLY)
	if err != nil {
		return 0, err
	}
	defer w.Close()
	missing, err := w.missing(tip)
	return tip.Row + missing, err
}

func inspectOnce(ctx context.Context, path, options string, look func(View)) (Head, error) {
	j, err := connectSQLite(path, options)
	if err != nil {
		return Head{}, err
	}
	defer j.Close()
	view, err := j.viewSQLite(ctx)
	if err == nil {
		look(view)
	}
	return view.Head, err
}
