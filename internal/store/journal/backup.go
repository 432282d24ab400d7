package journal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/engram/engram/internal/store/record"
)

// A backup is a stream outside any database: backupMagic, the format, and a
// frame before each chunk. An empty chunk ends it.
const backupMagic = "Engram backup\n"

type frame struct {
	Length   uint32
	Checksum uint64
}

// BackupWriter writes a backup.
type BackupWriter struct {
	w  io.Writer
	at Position
}

// NewBackupWriter starts a backup on w.
func NewBackupWriter(w io.Writer) (*BackupWriter, error) {
	_, err := w.Write(binary.LittleEndian.AppendUint32([]byte(backupMagic), Format))
	return &BackupWriter{w: w}, err
}

// Append adds a chunk, which must not be empty.
func (b *BackupWriter) Append(chunk []byte) error {
	b.at = b.at.after(chunk)
	if err := binary.Write(b.w, binary.LittleEndian, frame{uint32(len(chunk)), b.at.Checksum}); err != nil {
		return err
	}
	_, err := b.w.Write(chunk)
	return err
}

// Finish marks the backup as complete.
func (b *BackupWriter) Finish() error { return b.Append(nil) }

// BackupReader reads a backup and verifies it.
type BackupReader struct {
	r  io.Reader
	at Position
}

// NewBackupReader checks that r starts as a backup that this version reads.
func NewBackupReader(r io.Reader) (*BackupReader, error) {
	start, err := io.ReadAll(io.LimitReader(r, int64(len(backupMagic))))
	switch {
	case err != nil:
		return nil, err
	case len(start) == 0:
		return nil, errors.New("it is empty")
	case !strings.HasPrefix(backupMagic, string(start)):
		return nil, fmt.Errorf("it is not a file from GET /v1/backup: it starts with %q", start)
	}
	var format uint32
	if err := binary.Read(r, binary.LittleEndian, &format); err != nil {
		return nil, cutShort(err)
	}
	return &BackupReader{r: r}, checkFormat(int64(format))
}

// Next returns the next chunk. It returns io.EOF only if the backup is whole.
func (b *BackupReader) Next() ([]byte, error) {
	var f frame
	if err := binary.Read(b.r, binary.LittleEndian, &f); err != nil {
		return nil, cutShort(err)
	}
	chunk := make([]byte, min(f.Length, record.ChunkBytes))
	if _, err := io.ReadFull(b.r, chunk); err != nil {
		return nil, cutShort(err)
	}
	b.at = b.at.after(chunk)
	if b.at.Checksum != f.Checksum || len(chunk) != int(f.Length) {
		return nil, fmt.Errorf("%w: chunk %d fails its checksum", ErrDamaged, b.at.Row)
	}
	if len(chunk) > 0 {
		return chunk, nil
	}
	if _, err := io.ReadFull(b.r, make([]byte, 1)); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%w: something follows its end", ErrDamaged)
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w: it is cut short", ErrDamaged)
	}
	return err
}
