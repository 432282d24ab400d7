package journal

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// RowOverhead is about what a row takes on disk beyond its chunk.
const RowOverhead = 64

// logStream is the number of the stream that holds the log.
const logStream = 0

// Position is a place between two rows of a stream. The zero Position is the
// start of every stream.
type Position struct {
	Row      int64  // the number of the row before
	Bytes    int64  // the size of all the rows before
	Checksum uint64 // of all the rows before
}

// after returns the position that follows p when chunk is appended.
func (p Position) after(chunk []byte) Position {
	digest := xxhash.NewWithSeed(p.Checksum)
	_, _ = digest.Write(chunk) // never fails
	return Position{Row: p.Row + 1, Bytes: p.Bytes + int64(len(chunk)) + RowOverhead, Checksum: digest.Sum64()}
}

// Head says which rows make up the store. It is kept field by field in this
// order, so changing it changes Format.
type Head struct {
	Commits     int64    // counts commits, so that each one rewrites the head
	Tip         Position // where the log ends
	Base        Position // where in the log the snapshot was taken
	Snapshot    int64    // the snapshot's stream, or 0 if there is none yet
	SnapshotEnd Position // where that stream ends
	Draft       int64    // the stream of a snapshot being written, or 0
	DraftSeen   int64    // when its writer was last at work or published it, in Unix seconds
}

// Bytes returns the size of the rows that a start-up reads.
func (h Head) Bytes() int64 { return h.SnapshotEnd.Bytes + h.Tip.Bytes - h.Base.Bytes }

// marshal returns the head followed by its checksum.
func (h Head) marshal() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, h) // cannot fail: Head has a fixed size
	return binary.LittleEndian.AppendUint64(data, xxhash.Sum64(data))
}

func parseHead(format int64, data []byte) (Head, error) {
	var head Head
	if err := checkFormat(format); err != nil {
		return head, err
	}
	_, err := binary.Decode(data, binary.LittleEndian, &head)
	if err != nil || !bytes.Equal(head.marshal(), data) {
		return Head{}, fmt.Errorf("%w: the head fails its checksum", ErrDamaged)
	}
	return head, nil
}

func checkFormat(format int64) error {
	switch {
	case format > Format:
		return fmt.Errorf("%w: it has format %d, and this version reads up to %d", ErrNewer, format, Format)
	case format < 1:
		return fmt.Errorf("%w: there is no format %d", ErrDamaged, format)
	}
	return nil
}
