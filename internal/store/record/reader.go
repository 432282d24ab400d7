package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// ErrMalformed occurs when a stream ends inside a record or holds a number
// that no Writer would have put there.
var ErrMalformed = errors.New("malformed record")

// Reader reads the fields that a Writer wrote. After an error it gives zeros.
type Reader struct {
	next   func() ([]byte, error)
	unread []byte // the rest of the current chunk
	err    error
}

// NewReader returns a Reader of the chunks that next gives until io.EOF.
// A chunk must not change afterwards.
func NewReader(next func() ([]byte, error)) *Reader { return &Reader{next: next} }

// More reports whether the stream goes on.
func (r *Reader) More() bool {
	for r.err == nil && len(r.unread) == 0 {
		chunk, err := r.next()
		if errors.Is(err, io.EOF) {
			return false
		}
		r.unread = chunk
		r.err = err
	}
	return r.err == nil
}

// BetweenChunks reports whether the last field read ended its chunk.
func (r *Reader) BetweenChunks() bool { return len(r.unread) == 0 }

// Err returns the first error met.
func (r *Reader) Err() error { return r.err }

// Int reads a number that is at most limit.
func (r *Reader) Int(limit int) int {
	n, size := binary.Uvarint(r.unread)
	if size > 0 {
		r.unread = r.unread[size:]
	} else {
		n = r.straddlingInt()
	}
	if n > uint64(limit) {
		r.fail("%d is above %d", n, limit)
		return 0
	}
	return int(n)
}

// Float reads a number.
func (r *Reader) Float() float64 {
	var word [1]uint64
	r.Words(word[:])
	return math.Float64frombits(word[0])
}

// Float32s fills dst.
func (r *Reader) Float32s(dst []float64) {
	data := r.take(4 * len(dst))
	if r.err != nil {
		clear(dst)
		return
	}
	for i := range dst {
		dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
	}
}

// Words fills dst.
func (r *Reader) Words(dst []uint64) {
	data := r.take(8 * len(dst))
	if r.err != nil {
		clear(dst)
		return
	}
	for i := range dst {
		dst[i] = binary.LittleEndian.Uint64(data[8*i:])
	}
}

// Bytes reads data into memory of its own. Empty data is nil.
func (r *Reader) Bytes() []byte { return bytes.Clone(r.View()) }

// View is Bytes without the copy. Keeping the result keeps its whole chunk.
func (r *Reader) View() []byte { return r.take(r.Int(math.MaxInt32)) }

// Text reads text.
func (r *Reader) Text() string { return string(r.View()) }

// Texts reads a list of texts.
func (r *Reader) Texts() (texts []string) {
	for count := r.Int(math.MaxInt32); count > 0 && r.err == nil; count-- {
		texts = append(texts, r.Text())
	}
	return texts
}

func (r *Reader) straddlingInt() uint64 {
	var digits []byte
	for len(digits) < binary.MaxVarintLen64 && r.err == nil {
		digits = append(digits, r.take(1)...)
		if n, size := binary.Uvarint(digits); size > 0 {
			return n
		}
	}
	r.fail("a number does not end")
	return 0
}

// take returns the next n bytes. It allocates only as they arrive, so a false
// length costs no memory.
func (r *Reader) take(n int) []byte {
	if n == 0 {
		return nil
	}
	if n <= len(r.unread) {
		data := r.unread[:n:n]
		r.unread = r.unread[n:]
		return data
	}
	var joined []byte
	for len(joined) < n {
		if !r.More() {
			r.fail("the stream ends inside it")
			return nil
		}
		joined = append(joined, r.take(min(n-len(joined), len(r.unread)))...)
	}
	return joined
}

func (r *Reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
	}
	r.unread = nil
}
