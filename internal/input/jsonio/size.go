package jsonio

import (
	"bytes"
	"context"
	"io"

	"github.com/engram/engram/internal/ram"
)

// DecodedSize bounds the memory that decoding text into slices, maps and small
// structs takes, beside the text itself. A value of two bytes, such as "0,",
// becomes an element of a slice that is copied as it grows.
func DecodedSize(text []byte) int64 {
	const (
		perValue     = 32
		perContainer = 96
	)
	values := bytes.Count(text, []byte(","))
	containers := bytes.Count(text, []byte("{")) + bytes.Count(text, []byte("["))
	return int64(len(text) + perValue*values + perContainer*containers)
}

// ReserveLines returns r for reading with [Lines]. It reserves from the context's
// hold what a line takes as it arrives, and what decoding it takes before it ends.
func ReserveLines(ctx context.Context, r io.Reader) io.Reader {
	return &lineReserver{source: r, memory: ram.NewPart(ctx)}
}

type lineReserver struct {
	source  io.Reader
	memory  *ram.Part
	length  int64 // of the line that has not ended yet
	decoded int64 // the DecodedSize of that line
	longest int64 // the reader's buffer stays at up to twice this
	refusal error
}

func (l *lineReserver) Read(p []byte) (int, error) {
	// A reader that asks for more is done with every line that has ended.
	if err := l.reserve(0); err != nil {
		return 0, err
	}
	n, readErr := l.source.Read(p)
	l.longest = max(l.longest, l.length+int64(n))
	ended := bytes.LastIndexByte(p[:n], '\n') + 1
	if readErr == io.EOF {
		ended = n
	}
	var decoding int64
	if ended > 0 || readErr == io.EOF {
		decoding = l.decoded + DecodedSize(p[:ended])
		l.length = 0
		l.decoded = 0
	}
	l.length += int64(n - ended)
	l.decoded += DecodedSize(p[ended:n])
	if err := l.reserve(decoding); err != nil {
		return 0, err
	}
	return n, readErr
}

func (l *lineReserver) reserve(decoding int64) error {
	if l.refusal == nil {
		l.refusal = l.memory.Resize(2*l.longest + decoding)
	}
	if l.refusal != nil {
		// Held until the request ends, this memory could get other requests refused too.
		l.memory.Release()
	}
	return l.refusal
}
