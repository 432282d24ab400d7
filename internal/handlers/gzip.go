package handlers

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// gzipOverhead is about the size of a decompressor's window and tables.
const gzipOverhead = 64 << 10

// contentEncoding returns how the body is compressed, in lower case, or "" if it is not.
func (r *request) contentEncoding() string {
	name := strings.ToLower(strings.Join(r.Header["Content-Encoding"], ", "))
	if name == "identity" {
		return ""
	}
	return name
}

// decompressed returns the body as Content-Encoding says to read it, up to limit bytes.
func (r *request) decompressed(limit int64) io.Reader {
	switch name := r.contentEncoding(); name {
	case "":
		// Raw samples may start with any bytes.
		return &plainBody{source: &r.reader, begun: r.query.Has("encoding")}
	case "gzip", "x-gzip":
		return &gzipBody{source: &r.reader, limit: limit, memory: r.memory}
	default:
		r.writer.Header().Set("Accept-Encoding", "gzip")
		err := fault.New(fault.Unsupported, "Content-Encoding %.40q is not read; use gzip, or none", name)
		return failingReader{err}
	}
}

// plainBody names the missing header when a body turns out to be compressed.
type plainBody struct {
	source  *clientReader
	begun   bool
	refusal error
}

// gzipMagic starts a gzip file. It is neither text nor any other format that is read.
var gzipMagic = []byte{0x1f, 0x8b, 0x08}

func (b *plainBody) Read(p []byte) (int, error) {
	if b.refusal != nil {
		return 0, b.refusal
	}
	n, err := b.source.Read(p)
	if !b.begun && bytes.HasPrefix(p[:n], gzipMagic) {
		b.refusal = fault.New(fault.Unsupported,
			"the body is compressed, so it needs the header Content-Encoding: gzip")
		return 0, b.refusal
	}
	b.begun = b.begun || n > 0
	return n, err
}

// failingReader fails every read with its error.
type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }

// gzipBody expands a body. It reads nothing until it is read, as a live stream needs.
type gzipBody struct {
	source   *clientReader
	limit    int64
	memory   *ram.Hold
	expander *gzip.Reader
	expanded int64
}

func (g *gzipBody) Read(p []byte) (int, error) {
	if g.expander == nil {
		if err := g.memory.Grow(gzipOverhead); err != nil {
			return 0, err
		}
		expander, err := gzip.NewReader(g.source)
		if err != nil {
			return 0, gzipFault(err)
		}
		g.expander = expander
	}
	n, err := g.expander.Read(p)
	g.expanded += int64(n)
	if g.expanded > g.limit {
		return 0, fault.New(fault.TooLarge, "the body expands to more than the limit of %d bytes", g.limit)
	}
	return n, gzipFault(err)
}

// gzipFault blames the compression for any error but the body's own.
func gzipFault(err error) error {
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, errInterrupted) || fault.KindOf(err) != fault.Internal {
		return err
	}
	// The cause is not wrapped, so that no decoder takes it for the input's own end.
	return fault.Invalidf("Content-Encoding is gzip, but the body is not, or is damaged or cut short: %v", err)
}
