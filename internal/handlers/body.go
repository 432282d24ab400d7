package handlers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"mime"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// smallBody is the size up to which a body is read into one buffer of its declared length.
const smallBody = 64 << 10

// body returns the request's body, decompressed. Reading fails past limit
// bytes, and when the client falls silent or trickles.
func (r *request) body(limit int64) io.Reader {
	r.reader.limit = limit
	if r.ContentLength > limit {
		r.reader.err = errBodyTooLarge(limit)
	}
	return r.decompressed(limit)
}

// liveBody returns a body of any length and pace. Only silence fails it.
func (r *request) liveBody() io.Reader {
	r.reader.live = true
	return r.decompressed(math.MaxInt64)
}

// heldBody is body for a caller that keeps what it reads, in a buffer that
// doubles. That memory is reserved until the response is written.
func (r *request) heldBody(limit int64) io.Reader {
	if err := r.memory.Check(2 * r.declaredLength(limit)); err != nil {
		return failingReader{err}
	}
	return &heldReader{Reader: r.body(limit), memory: r.memory}
}

// declaredLength returns how many bytes the body has, or −1 if that is unknown or past the limit.
//
// Callers check it against the memory before they read. A body that could never fit
// might otherwise run into other requests first, and be told to try again.
func (r *request) declaredLength(limit int64) int64 {
	if r.contentEncoding() != "" || r.ContentLength > limit {
		return -1
	}
	return r.ContentLength
}

// readBody returns the whole body, whose memory is reserved until the response is written.
func (r *request) readBody(limit int64) ([]byte, error) {
	length := r.declaredLength(limit)
	if err := r.memory.Check(length + length/4); err != nil { // the last buffer, and the one before it
		return nil, err
	}
	return readAll(r.Context(), r.body(limit), length)
}

// readJSONBody is readBody for a body that takes at least as much again to decode.
func (r *request) readJSONBody() ([]byte, error) {
	if err := r.memory.Check(2 * r.declaredLength(limits.JSONBodyBytes)); err != nil {
		return nil, err
	}
	return r.readBody(limits.JSONBodyBytes)
}

// readAll is io.ReadAll within the context's hold, for a source of this length,
// or of any if that is negative. Memory is reserved as the bytes arrive, so a
// client that promises much and sends little holds little.
func readAll(ctx context.Context, source io.Reader, length int64) ([]byte, error) {
	memory := ram.NewPart(ctx)
	var data []byte
	for {
		if len(data) == cap(data) {
			size := nextBufferSize(int64(len(data)), length)
			if err := memory.Resize(int64(len(data)) + size); err != nil {
				return nil, err
			}
			data = append(make([]byte, 0, size), data...)
			if err := memory.Resize(size); err != nil {
				return nil, err
			}
		}
		n, err := source.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		if err == io.EOF {
			return data, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// nextBufferSize returns the size to which a full buffer grows. For a known
// length the sizes quadruple and end on it, with a byte more to find the end.
func nextBufferSize(full, length int64) int64 {
	if length < full {
		return max(4<<10, full+full/2)
	}
	size := length + 1
	for size > smallBody && size/4 > full {
		size /= 4
	}
	return size
}

// readJSON decodes the body, whatever its Content-Type says.
func readJSON[T any](r *request) (value T, err error) {
	data, err := r.readJSONBody()
	if err != nil {
		return value, err
	}
	err = decodeJSON(r, data, &value)
	return value, err
}

// readSettings decodes a body in which every setting is optional, and so the body is too.
func readSettings[T any](r *request, limit int64) (settings T, err error) {
	data, err := r.readBody(limit)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return settings, err
	}
	err = decodeJSON(r, data, &settings)
	return settings, err
}

// decodeJSON reserves the memory that decoding data takes, and then decodes it.
func decodeJSON[T any](r *request, data []byte, into *T) error {
	// The text is copied, and an object may be decoded into a map.
	const perMember = 96
	members := bytes.Count(data, []byte(":"))
	if err := r.memory.Grow(int64(len(data)+perMember*members) + jsonio.DecodedSize(data)); err != nil {
		return err
	}
	return jsonio.Unmarshal(data, into)
}

// inCharset decodes a body that declares an encoding other than UTF-8.
func (r *request) inCharset(body io.Reader) (io.Reader, error) {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	charset, err := htmlindex.Get(cmp.Or(parameters["charset"], "utf-8"))
	switch {
	case err != nil:
		return nil, fault.New(fault.Unsupported, "charset %.40q is not known", parameters["charset"])
	case charset == unicode.UTF8: // its decoder would hide bad bytes
		return body, nil
	}
	return transform.NewReader(body, unicode.BOMOverride(charset.NewDecoder())), nil
}

// hasBigRemainder reports whether the client is still sending more than
// net/http would discard by itself.
func (r *request) hasBigRemainder() bool {
	waiting := r.Header.Get("Expect") != "" && r.reader.read == 0
	ended := r.reader.err != nil && fault.KindOf(r.reader.err) != fault.TooLarge
	big := r.ContentLength < 0 || r.ContentLength > smallBody
	return big && r.ProtoMajor == 1 && !waiting && !ended && !r.reader.live
}

// discardBody lets a client that reads only when it has sent everything, as
// Python's does, get its answer in place of a broken pipe.
func (r *request) discardBody() {
	if err := r.writer.FlushError(); err != nil {
		return
	}
	if err := r.writer.control.SetReadDeadline(time.Now().Add(limits.DiscardWait)); err != nil {
		return
	}
	_, _ = io.Copy(io.Discard, r.Body) // the connection is closed either way
}

func errBodyTooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "the body is larger than the limit of %d bytes", limit)
}

// heldReader reserves twice what is read through it.
type heldReader struct {
	io.Reader
	memory *ram.Hold
}

func (h *heldReader) Read(p []byte) (int, error) {
	n, err := h.Reader.Read(p)
	if err := h.memory.Grow(2 * int64(n)); err != nil {
		return 0, err
	}
	return n, err
}

var errInterrupted = errors.New("reading was interrupted")

// clientReader reads a body, and turns the ways in which that fails into faults.
type clientReader struct {
	body     io.Reader
	control  *http.ResponseController
	transfer *transfer
	patience time.Duration
	limit    int64
	live     bool

	read        int64
	waited      time.Duration
	err         error // kept, because a deadline set after the body's end would cancel the request
	interrupted atomic.Bool
}

func (c *clientReader) Read(p []byte) (int, error) {
	if c.err != nil {
		return 0, c.err
	}
	wait := c.patience
	if !c.live { // a live stream has a pacer of its own
		c.transfer.pause()
		earned := time.Duration(c.read/limits.UploadBytesPerSecond) * time.Second
		wait += min(0, earned-c.waited)
	}
	began := time.Now()
	_ = c.control.SetReadDeadline(began.Add(wait)) // fails only on a closed connection, as the read then does
	if c.interrupted.Load() {
		return 0, errInterrupted
	}
	n, err := c.body.Read(p)
	c.read += int64(n)
	c.waited += time.Since(began)
	if c.live && err == nil {
		_ = c.control.SetReadDeadline(time.Time{}) // HTTP/2's deadline runs between reads too
	}

	switch {
	case !c.live && c.read > c.limit:
		n = 0
		c.err = errBodyTooLarge(c.limit)
	case err == nil || err == io.EOF:
		c.err = err
	case c.interrupted.Load():
		c.err = errInterrupted
	case errors.Is(err, os.ErrDeadlineExceeded):
		c.err = fault.New(fault.Timeout, "the body stopped arriving, or came too slowly")
	default:
		// Not wrapped, so that no decoder takes it for the input's own end.
		c.err = fault.Invalidf("the body broke off: %v", err)
	}
	if c.err == nil && !c.live {
		c.transfer.resume(n)
	}
	return n, c.err
}

// interrupt makes a Read on another goroutine, now or later, return errInterrupted.
func (c *clientReader) interrupt() {
	c.interrupted.Store(true)
	_ = c.control.SetReadDeadline(time.Now())
}
