package codefile

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
)

var errNoCodes = fault.Invalidf("the file is empty: it holds no patterns")

// ReadDocument reads {"codes":[…]}. The list may be empty, but not missing.
func ReadDocument(r io.Reader, shape pattern.Shape, sink Sink) error {
	var document struct {
		Codes entryList `json:"codes"`
	}
	document.Codes.intake = intake{shape: shape, sink: sink}
	if err := jsonio.Read(r, &document); err != nil {
		return err
	}
	if !document.Codes.seen {
		return fault.Invalidf("codes: is missing")
	}
	return nil
}

// entryList takes each entry as it is decoded, so that no list is ever held.
type entryList struct {
	intake intake
	seen   bool
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *entryList) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	open, err := dec.ReadToken()
	if err != nil {
		return err
	}
	if open.Kind() != '[' {
		return fault.Invalidf("must be an array")
	}
	l.seen = true
	for dec.PeekKind() != ']' {
		var entry Entry
		if err := json.UnmarshalDecode(dec, &entry); err != nil {
			return err
		}
		if err := l.intake.takeEntry(entry); err != nil {
			return &json.SemanticError{JSONPointer: dec.StackPointer(), Err: err}
		}
	}
	_, err = dec.ReadToken()
	return err
}

// ReadLines reads NDJSON: an Entry a line.
func ReadLines(r io.Reader, shape pattern.Shape, sink Sink) error {
	in := intake{shape: shape, sink: sink}
	empty := true
	err := jsonio.Lines(r, func(entry Entry) error {
		empty = false
		return in.takeEntry(entry)
	})
	if err == nil && empty {
		return errNoCodes
	}
	return err
}
