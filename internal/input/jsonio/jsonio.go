// Package jsonio reads the JSON that callers send, strictly, with errors that
// name the field or the line and the cause.
package jsonio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

var strict = json.RejectUnknownMembers(true)

// Text returns r as UTF-8: a byte-order mark is obeyed and dropped.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Unmarshal decodes one document, which may start with a byte-order mark.
func Unmarshal[T any](data []byte, into *T) error {
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // only then can it have a mark, and be worth a copy
		return Read(bytes.NewReader(data), into)
	}
	return explain(json.Unmarshal(data, into, strict))
}

// Read is Unmarshal for a document that is too big to hold twice.
func Read[T any](r io.Reader, into *T) error {
	return explain(json.UnmarshalRead(Text(r), into, strict))
}

// Lines decodes each line of NDJSON as it arrives and passes it to use. Blank
// lines are skipped. A fault, from use too, is given the line's number.
func Lines[T any](r io.Reader, use func(T) error) error {
	source := &failureKeeper{Reader: Text(r)}
	lines := bufio.NewScanner(source)
	lines.Buffer(make([]byte, 0, 16<<10), limits.LineBytes)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		// What a failed read cut short is not a line.
		return bufio.ScanLines(data, atEOF && !source.failed)
	})
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var value T
		err := explain(json.Unmarshal(lines.Bytes(), &value, strict))
		if err == nil {
			err = use(value)
		}
		if err != nil {
			return fault.At(err, "line %d", number)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fault.New(fault.TooLarge, "line %d: is longer than the limit of %d bytes", number, limits.LineBytes)
	}
	return lines.Err()
}

// failureKeeper remembers whether the last Read failed.
type failureKeeper struct {
	io.Reader
	failed bool
}

func (k *failureKeeper) Read(p []byte) (int, error) {
	n, err := k.Reader.Read(p)
	k.failed = err != nil && err != io.EOF
	return n, err
}
