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
	const perValue, perContainer = 32, 96
	values := bytes.Count(text, []byte(","))
	containers := bytes.Count(text, []byte("{")) + bytes.Count(text, []byte("["))
	return int64(len(text) + perValue*values + perContainer*containers)
}

// ReserveLines returns r for reading with [Lines]. Before it passes on any of a
// line, it reserves from the context's hold what holding and decoding that takes.
func ReserveLines(ctx context.Context, r io.Reader) io.Reader {
	return &lineReserver{source: r, memory: ram.NewPart(ctx)}
}

type lineReserver struct {
	source  io.Reader
	memory  *ram.Part
	length  int64 // of the line that has not ended yet
	decoded int64 // the DecodedSize of that line
	longest int64 // the reader's buffer stays at up to twice this
}

func (l *lineReserver) Read(p []byte) (int, error) {
	// A reader that asks for more is done with every line that has ended.
	if err := l.memory.Resize(2*l.longest + l.decoded); err != nil {
		return 0, err
	}
	n, readErr := l.source.Read(p)
	l.length += int64(n)
	l.decoded += DecodedSize(p[:n])
	l.longest = max(l.longest, l.length)
	if err := l.memory.Resize(2*l.longest + l.decoded); err != nil {
		return 0, err
	}
	if end := bytes.LastIndexByte(p[:n], '\n'); end >= 0 {
		rest := p[end+1 : n]
		l.length = int64(len(rest))
		l.decoded = DecodedSize(rest)
	}
	return n, readErr
}
