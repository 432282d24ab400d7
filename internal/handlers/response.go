package handlers

import (
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	mediaJSON    = "application/json"
	mediaNDJSON  = "application/x-ndjson"
	mediaSSE     = "text/event-stream"
	mediaProblem = "application/problem+json"
)

// response writes an answer to r.writer. An error that it returns before its
// first byte is answered like a handler's; after that the connection is cut.
type response func(r *request) error

// ok answers 200 with value as JSON.
func ok[T any](value T) response { return withStatus(http.StatusOK, value) }

// okOrCreated is ok, but answers 201 for what is new.
func okOrCreated[T any](created bool, value T) response {
	if created {
		return withStatus(http.StatusCreated, value)
	}
	return ok(value)
}

func withStatus[T any](status int, value T) response {
	return func(r *request) error { return writeJSON(r, status, mediaJSON, &value) }
}

func noContent(r *request) error {
	r.writer.WriteHeader(http.StatusNoContent)
	return nil
}

// from answers with whatever a plain HTTP handler writes.
func from(h http.Handler) handler {
	return func(*request) (response, error) {
		return func(r *request) error {
			h.ServeHTTP(&r.writer, r.Request)
			return nil
		}, nil
	}
}

// encoding never fails over a message that quotes a caller's broken text.
var encoding = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
	json.Deterministic(true))

// writeJSON sends a value that has been worked out, in constant memory.
func writeJSON[T any](r *request, status int, mediaType string, value *T) error {
	r.writer.turn.end()
	answer := r.newAnswerWriter(status, mediaType)
	if err := json.MarshalWrite(answer, value, encoding); err != nil {
		return err
	}
	if _, err := answer.Write([]byte{'\n'}); err != nil {
		return err
	}
	return answer.Close()
}

// answerBufferBytes is the size up to which an answer is sent whole, with its length.
const answerBufferBytes = 64 << 10

var answerBuffers = sync.Pool{New: func() any { return new([answerBufferBytes]byte) }}

// answerWriter sends an answer of any size in constant memory. Nothing is sent
// until its buffer overflows, so an early error is still answered as a problem.
type answerWriter struct {
	request   *request
	status    int
	mediaType string
	buffer    []byte
}

// newAnswerWriter returns a writer for the answer's body, which Close completes.
func (r *request) newAnswerWriter(status int, mediaType string) *answerWriter {
	buffer := answerBuffers.Get().(*[answerBufferBytes]byte)
	return &answerWriter{request: r, status: status, mediaType: mediaType, buffer: buffer[:0]}
}

func (a *answerWriter) Write(p []byte) (int, error) {
	if len(a.buffer)+len(p) > answerBufferBytes {
		if err := a.flush(); err != nil {
			return 0, err
		}
	}
	if len(p) > answerBufferBytes {
		return a.request.writer.Write(p)
	}
	a.buffer = append(a.buffer, p...)
	return len(p), nil
}

func (a *answerWriter) flush() error {
	r := a.request
	if r.writer.status == 0 {
		if err := r.reserveAnswer(); err != nil {
			return err
		}
		r.setContentType(a.mediaType)
		r.writer.WriteHeader(a.status)
	}
	_, err := r.writer.Write(a.buffer)
	a.buffer = a.buffer[:0]
	return err
}

// Close ends the request's turn, and sends what is left. Call it at most once.
func (a *answerWriter) Close() error {
	defer answerBuffers.Put((*[answerBufferBytes]byte)(a.buffer[:answerBufferBytes]))
	if a.request.writer.status == 0 {
		return a.request.write(a.status, a.mediaType, a.buffer)
	}
	a.request.writer.turn.end()
	return a.flush()
}

// reserveAnswer reserves the buffers that a long answer keeps while its client
// stalls, unless that has been done.
func (r *request) reserveAnswer() error {
	if r.answerReserved {
		return nil
	}
	r.answerReserved = true
	return r.memory.Grow(2 * answerBufferBytes)
}

// write ends the request's turn, and sends a whole answer.
func (r *request) write(status int, mediaType string, body []byte) error {
	r.writer.turn.end()
	r.setContentType(mediaType)
	r.writer.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	r.writer.WriteHeader(status)
	_, err := r.writer.Write(body)
	return err
}

var noSniff = []string{"nosniff"}

func (r *request) setContentType(mediaType string) {
	header := r.writer.Header()
	header["Content-Type"] = []string{mediaType}
	header["X-Content-Type-Options"] = noSniff
}

// clientWriter notes the status, and gives up on a client that stops reading.
type clientWriter struct {
	http.ResponseWriter
	control  http.ResponseController
	patience time.Duration
	turn     turn
	transfer *transfer
	status   int
	failed   bool
}

func (c *clientWriter) WriteHeader(status int) {
	c.status = status
	c.extendDeadline()
	c.ResponseWriter.WriteHeader(status)
}

func (c *clientWriter) Write(p []byte) (written int, err error) {
	if c.status == 0 {
		c.status = http.StatusOK
	}
	c.transfer.pause()
	err = c.turn.await(func() error {
		for piece := range slices.Chunk(p, answerBufferBytes) {
			c.extendDeadline()
			n, err := c.ResponseWriter.Write(piece)
			written += n
			if err != nil {
				c.failed = true
				return err
			}
		}
		return nil
	})
	if err == nil && c.turn.lane == nil {
		c.transfer.resume(written)
	}
	return written, err
}

// FlushError sends what is buffered. The next write may be any time later.
func (c *clientWriter) FlushError() error {
	c.transfer.pause()
	return c.turn.await(func() error {
		c.extendDeadline()
		if err := c.control.Flush(); err != nil {
			c.failed = true
			return err
		}
		return c.control.SetWriteDeadline(time.Time{})
	})
}

// Unwrap lets an http.ResponseController reach the connection.
func (c *clientWriter) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func (c *clientWriter) extendDeadline() {
	// This fails only on a closed connection, as the write then does.
	_ = c.control.SetWriteDeadline(time.Now().Add(c.patience))
}
