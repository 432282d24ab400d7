package journal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

// witnessOffset is where a SQLite file's header keeps user_version, four bytes
// that SQLite leaves to the application.
const witnessOffset = 60

// witness notes in the SQLite file itself how far the log has been acknowledged.
//
// A commit reaches only the write-ahead log, and SQLite takes a write-ahead log
// that is damaged, cut or missing for one that ends early. So after each commit
// the number of the log's last row is written straight into the file's header,
// where it goes with any copy. It needs no sync of its own: it is written after
// the commit's, and so can lag behind the log but never lead it.
//
// Close it only after the database. Closing any of a process's descriptors of a
// file gives up that process's locks on it.
type witness struct{ *os.File }

func openWitness(path string, flag int) (*witness, error) {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return nil, err
	}
	return &witness{file}, nil
}

// pragma returns the statement that gives a transaction's own copy of the header
// the same number, so that a checkpoint never overwrites it with an older one.
func (w *witness) pragma(tip Position) string {
	return fmt.Sprintf(`PRAGMA user_version = %d`, int32(tip.Row))
}

// note records that the log has been synced up to tip.
func (w *witness) note(tip Position) error {
	_, err := w.WriteAt(binary.BigEndian.AppendUint32(nil, uint32(tip.Row)), witnessOffset)
	return err
}

// missing returns how many acknowledged rows lie beyond tip.
func (w *witness) missing(tip Position) (int64, error) {
	var field [4]byte
	if _, err := w.ReadAt(field[:], witnessOffset); err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	noted := binary.BigEndian.Uint32(field[:])
	if noted == 0 {
		return 0, nil // the file is new, or from a release that kept no witness
	}
	// The number is kept modulo 2³², and is never far from the tip.
	return int64(max(0, int32(noted-uint32(tip.Row)))), nil
}

// check returns ErrDamaged if a log that ends at tip lacks acknowledged writes.
func (w *witness) check(tip Position) error {
	missing, err := w.missing(tip)
	if missing == 0 || err != nil {
		return err
	}
	fate := "is missing"
	if hasWriteAheadLog(w.Name()) {
		fate = "is damaged, cut short or from another time"
	}
	return fmt.Errorf("%w: the latest acknowledged writes are lost (rows %d to %d of the log): "+
		"they were in %s-wal, which %s; put it back whole if you can",
		ErrDamaged, tip.Row+1, tip.Row+missing, w.Name(), fate)
}
