// Package record turns the fields of the store's records into bytes and back.
//
// Records follow one another in a stream with no framing of their own. The
// stream travels in chunks of bounded size, and a field may straddle chunks.
// Errors are sticky, so a caller handles many fields and then checks once.
package record

import (
	"encoding/binary"
	"math"
)

// ChunkBytes is the most that a chunk holds.
const ChunkBytes = 256 << 10

// Writer writes fields to a stream.
type Writer struct {
	emit    func(chunk []byte) error
	pending []byte
	err     error
}

// NewWriter returns a Writer that passes each chunk to emit, which must not
// keep it. No chunk is empty.
func NewWriter(emit func(chunk []byte) error) *Writer { return &Writer{emit: emit} }

// Int writes a number that is not negative, as a varint.
func (w *Writer) Int(n int) { w.hold(binary.AppendUvarint(w.pending, uint64(n))) }

// Float writes a number exactly.
func (w *Writer) Float(x float64) {
	w.hold(binary.LittleEndian.AppendUint64(w.pending, math.Float64bits(x)))
}

// Float32s writes numbers, each rounded to 32 bits, but not how many they are.
func (w *Writer) Float32s(values []float64) {
	start := len(w.pending)
	w.pending = append(w.pending, make([]byte, 4*len(values))...)
	for i, value := range values {
		binary.LittleEndian.PutUint32(w.pending[start+4*i:], math.Float32bits(float32(value)))
	}
	w.hold(w.pending)
}

// Words writes words but not their number.
func (w *Writer) Words(words []uint64) {
	for _, word := range words {
		w.pending = binary.LittleEndian.AppendUint64(w.pending, word)
	}
	w.hold(w.pending)
}

// Bytes writes data after its length.
func (w *Writer) Bytes(data []byte) {
	w.Int(len(data))
	w.hold(append(w.pending, data...))
}

// Text writes text after its length.
func (w *Writer) Text(text string) {
	w.Int(len(text))
	w.hold(append(w.pending, text...))
}

// Texts writes texts after their number.
func (w *Writer) Texts(texts []string) {
	w.Int(len(texts))
	for _, text := range texts {
		w.Text(text)
	}
}

// Flush ends the current chunk, and returns the first error that emit gave.
func (w *Writer) Flush() error {
	w.send(w.pending)
	w.pending = w.pending[:0]
	return w.err
}

// Err returns the first error that emit gave. Later fields are dropped.
func (w *Writer) Err() error { return w.err }

// hold sends the whole chunks of pending and keeps the rest.
func (w *Writer) hold(pending []byte) {
	w.pending = pending
	if len(pending) < ChunkBytes {
		return
	}
	for ; len(pending) >= ChunkBytes; pending = pending[ChunkBytes:] {
		w.send(pending[:ChunkBytes])
	}
	w.pending = append(w.pending[:0], pending...)
}

func (w *Writer) send(chunk []byte) {
	if w.err == nil && len(chunk) > 0 {
		w.err = w.emit(chunk)
	}
}
