// Package journal keeps the store's log in SQLite or PostgreSQL. It deals in
// chunks of bytes and knows nothing of what they mean.
//
// Chunks are rows of one table, numbered within their stream. Stream 0 is the
// log. Any other is a snapshot: the state as of some position in the log,
// which makes the rows up to there needless. Each row's checksum covers the
// checksum before it, so a Position identifies a whole history, and a row that
// is changed, missing or from another history breaks the chain.
//
// One head row says where the log ends and which snapshot is current. Every
// change locks it first, which puts the writers of all replicas in one order.
//
// Readers take no lock and hold no transaction. They fetch the head and then
// the rows that it names. If a compaction removes those meanwhile they get
// ErrDamaged, and should try again if the head has moved.
package journal

import "errors"

// Format is the version of the tables, of backups and of the records in both.
const Format = 3

var (
	// ErrDamaged occurs when rows are missing or fail their checksum, when
	// SQLite finds its file corrupt, or when its write-ahead log has lost commits.
	ErrDamaged = errors.New("the data is damaged")

	// ErrNewer occurs when a store or a backup has a format above Format.
	ErrNewer = errors.New("a newer version of Engram wrote it")

	// ErrForeign occurs when a file is not an Engram store.
	ErrForeign = errors.New("it is not an Engram store")

	// ErrInUse occurs when another process has the SQLite file open.
	ErrInUse = errors.New("another process is using it")

	// ErrFull occurs when the disk did not take a write. Nothing was committed.
	ErrFull = errors.New("the disk is full or refuses writes")

	// ErrUnknownFate occurs when a commit may or may not have happened.
	ErrUnknownFate = errors.New("the commit was not confirmed")
)
