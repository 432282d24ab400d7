package handlers

import (
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory/pattern"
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

// Write adds to a line. A long line is sent in pieces, so that the buffer stays small.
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

// sendEach sends a line for each of one or more items, all in one flush.
func sendEach[T any](l *lineWriter, shape pattern.Shape, items []T, write func(*codeWriter, T)) error {
	prefix, suffix := l.framing()
	between := suffix + prefix
	return l.sendWritten(func(sink io.Writer) error {
		return writeCodes(sink, shape, func(w *codeWriter) error {
			for i, item := range items {
				if i > 0 {
					w.raw(between)
				}
				write(w, item)
			}
			return nil
		})
	})
}

// framing returns what goes before and after each object.
func (l *lineWriter) framing() (prefix, suffix string) {
	if l.sse {
		return "data: ", "\n\n"
	}
	return "", "\n"
}

// sendWritten sends, as one line, the object that write writes.
func (l *lineWriter) sendWritten(write func(io.Writer) error) error {
	start := len(l.buffer)
	prefix, suffix := l.framing()
	l.buffer = append(l.buffer, prefix...)
	if err := write(l); err != nil {
		l.buffer = l.buffer[:min(start, len(l.buffer))]
		return err
	}
	l.torn = false
	l.buffer = append(l.buffer, suffix...)
	return l.flush()
}
