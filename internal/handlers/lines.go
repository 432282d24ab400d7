package handlers

import (
	"bytes"
	"net/http"

	"github.com/go-json-experiment/json"
)

// lineWriter sends a stream's objects as NDJSON, or as server-sent events to a
// client that asks for them. Each object has a "type" field of its own.
type lineWriter struct {
	request *request
	sse     bool
	buffer  bytes.Buffer
}

// errorLine is the last line of a stream that fails.
type errorLine struct {
	Type   string `json:"type"`
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

func newErrorLine(r *request, err error) errorLine {
	p := r.newProblem(err)
	return errorLine{Type: "error", Status: p.Status, Title: p.Title, Detail: p.Detail}
}

// streamed answers with the lines that produce sends. If produce fails before
// the first, that is an ordinary error response.
func streamed(produce func(lines *lineWriter) error) response {
	return func(r *request) error {
		lines := &lineWriter{request: r, sse: r.accepts(mediaSSE)}
		err := r.withCause(produce(lines))
		switch {
		case err == nil:
			return lines.begin()
		case r.writer.status != 0 && !r.hungUp(err):
			r.failureSent = sendLine(lines, newErrorLine(r, err)) == nil
		}
		return err
	}
}

// begin sends the status and the headers, unless they have gone already.
func (l *lineWriter) begin() error {
	r := l.request
	if r.writer.status != 0 {
		return nil
	}
	if r.setContentType(mediaNDJSON); l.sse {
		r.setContentType(mediaSSE)
	}
	r.writer.Header().Set("Cache-Control", "no-store")
	r.writer.Header().Set("X-Accel-Buffering", "no") // or nginx holds the lines back
	r.writer.WriteHeader(http.StatusOK)
	return r.writer.FlushError()
}

// sendLine sends one object at once.
func sendLine[T any](l *lineWriter, line T) error {
	l.buffer.Reset()
	end := "\n"
	if l.sse {
		l.buffer.WriteString("data: ")
		end = "\n\n"
	}
	if err := json.MarshalWrite(&l.buffer, &line, encoding); err != nil {
		return err
	}
	l.buffer.WriteString(end)
	if err := l.begin(); err != nil {
		return err
	}
	if _, err := l.request.writer.Write(l.buffer.Bytes()); err != nil {
		return err
	}
	return l.request.writer.FlushError()
}
