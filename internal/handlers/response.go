package handlers

import (
	"bytes"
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

// okOrCreated is ok, but answers 201 for a new thing.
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

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// recycle keeps a buffer for another answer, unless it has grown big.
func recycle(buffer *bytes.Buffer) {
	if buffer.Reset(); buffer.Cap() <= 4<<20 {
		buffers.Put(buffer)
	}
}

// encoding never fails over a message that quotes a caller's broken text.
var encoding = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))

func writeJSON[T any](r *request, status int, mediaType string, value *T) error {
	buffer := buffers.Get().(*bytes.Buffer)
	defer recycle(buffer)
	if err := json.MarshalWrite(buffer, value, encoding); err != nil {
		return err
	}
	buffer.WriteByte('\n')
	return r.write(status, mediaType, buffer.Bytes())
}

// write sends a whole answer.
func (r *request) write(status int, mediaType string, body []byte) error {
	r.setContentType(mediaType)
	r.writer.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	r.writer.WriteHeader(status)
	_, err := r.writer.Write(body)
	return err
}

var noSniff = []string{"nosniff"}

func (r *request) setContentType(mediaType string) {
	header := r.writer.Header()
	header["Content-Type"], header["X-Content-Type-Options"] = []string{mediaType}, noSniff
}

// clientWriter notes the status, and gives up on a client that stops reading.
type clientWriter struct {
	http.ResponseWriter
	control  http.ResponseController
	patience time.Duration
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
	for piece := range slices.Chunk(p, 256<<10) {
		c.extendDeadline()
		n, err := c.ResponseWriter.Write(piece)
		if written += n; err != nil {
			c.failed = true
			return written, err
		}
	}
	return written, nil
}

// FlushError sends what is buffered. The next write may be any time later.
func (c *clientWriter) FlushError() error {
	c.extendDeadline()
	if err := c.control.Flush(); err != nil {
		c.failed = true
		return err
	}
	return c.control.SetWriteDeadline(time.Time{})
}

// Unwrap lets an http.ResponseController reach the connection.
func (c *clientWriter) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func (c *clientWriter) extendDeadline() {
	_ = c.control.SetWriteDeadline(time.Now().Add(c.patience)) // fails only on a closed connection, as the write then does
}
