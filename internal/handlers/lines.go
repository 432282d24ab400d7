package handlers

import (
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/ram"
)

// lineWriter sends a stream's objects as NDJSON, or as server-sent events to a
// client that asks for them. Each object has a "type" field of its own.
type lineWriter struct {
	request  *request
	sse      bool
	buffer   []byte // what has not been sent
	memory   *ram.Part
	withheld bool // nothing is sent while this is set
	torn     bool // a line has been sent in part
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
		lines := &lineWriter{request: r, sse: r.accepts(mediaSSE), memory: ram.NewPart(r.Context())}
		err := r.withCause(produce(lines))
		switch {
		case err == nil:
			return lines.flush()
		case r.writer.status != 0 && !r.hungUp(err) && !lines.torn:
			r.failureSent = sendLine(lines, newErrorLine(r, err)) == nil
		}
		return err
	}
}

// Write adds to a line. A long one is sent in pieces, and so takes no more memory.
func (l *lineWriter) Write(p []byte) (int, error) {
	size := len(l.buffer) + len(p)
	if size > answerBufferBytes && !l.withheld {
		if err := l.request.reserveAnswer(); err != nil {
			return 0, err
		}
		if err := l.send(); err != nil {
			return 0, err
		}
		l.torn = true
		return l.request.writer.Write(p)
	}
	if size > cap(l.buffer) && size > smallLine {
		if err := l.memory.Resize(2 * int64(size)); err != nil {
			return 0, err
		}
	}
	l.buffer = append(l.buffer, p...)
	return len(p), nil
}

// smallLine is the size up to which lines are part of a request's overhead, so
// that a stream can always say why it failed.
const smallLine = 4 << 10

// send writes the status and the headers, unless they have gone, and the buffer.
func (l *lineWriter) send() error {
	r := l.request
	if r.writer.status == 0 {
		mediaType := mediaNDJSON
		if l.sse {
			mediaType = mediaSSE
		}
		r.setContentType(mediaType)
		r.writer.Header().Set("Cache-Control", "no-store")
		r.writer.Header().Set("X-Accel-Buffering", "no") // or nginx holds the lines back
		r.writer.WriteHeader(http.StatusOK)
	}
	_, err := r.writer.Write(l.buffer)
	l.buffer = l.buffer[:0]
	return err
}

// flush gets all that has been written to the client, unless it is withheld.
func (l *lineWriter) flush() error {
	if l.withheld {
		return nil
	}
	if err := l.send(); err != nil {
		return err
	}
	return l.request.writer.FlushError()
}

// sendLine sends one object at once.
func sendLine[T any](l *lineWriter, line T) error {
	return l.sendWritten(func(w io.Writer) error { return json.MarshalWrite(w, &line, encoding) })
}

// sendWritten sends, as one line, the object that write writes.
func (l *lineWriter) sendWritten(write func(io.Writer) error) error {
	start := len(l.buffer)
	end := "\n"
	if l.sse {
		l.buffer = append(l.buffer, "data: "...)
		end = "\n\n"
	}
	if err := write(l); err != nil {
		l.buffer = l.buffer[:min(start, len(l.buffer))]
		return err
	}
	l.torn = false
	l.buffer = append(l.buffer, end...)
	return l.flush()
}
