// Package codefile reads codes and probes as people send them: a JSON document, NDJSON,
// a numpy array, or a table as spreadsheets save it.
//
// Each reader streams. It passes on every code with its id filled in,
// and stops at the first bad one with a fault that names its place.
package codefile

import (
	"encoding/binary"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

// Sink takes a code. The code's slices are good only until it returns.
type Sink func(bank.Code) error

// Entry is a code as JSON writes it.
type Entry struct {
	ID string `json:"id,omitzero"`
	pattern.Spelling
	Output   *pattern.Spelling `json:"output,omitzero"`
	Metadata jsontext.Value    `json:"metadata,omitzero"`
}

// Fields names the members of an Entry.
var Fields = append([]string{"id", "output", "metadata"}, Spellings...)

// intake fills in each code's id and passes it to the sink, whatever the file's format.
type intake struct {
	shape   pattern.Shape
	sink    Sink
	content []byte // scratch for contentID
}

func (in *intake) takeEntry(entry Entry) (err error) {
	code := bank.Code{ID: entry.ID}
	code.Bits, code.Values, err = entry.Code(in.shape)
	if err != nil {
		return err
	}
	if entry.Output != nil {
		output, err := entry.Output.Output()
		if err != nil {
			return fault.At(err, "output")
		}
		code.Output, err = json.Marshal(&output)
		if err != nil {
			return err
		}
	}
	code.Metadata, err = NormalMetadata(entry.Metadata)
	if err != nil {
		return err
	}
	return in.take(code)
}

// take needs the code's metadata as NormalMetadata gives it.
func (in *intake) take(code bank.Code) error {
	if code.ID == "" {
		code.ID = in.contentID(code)
	}
	return in.sink(code)
}

var codeNamespace = uuid.NewSHA1(uuid.NameSpaceURL, []byte("https://github.com/engram/engram/code"))

// contentID names a code by what it holds. Stored ids depend on this layout:
// change it, and a file that is sent again is stored twice.
func (in *intake) contentID(code bank.Code) string {
	content := binary.BigEndian.AppendUint32(in.content[:0], uint32(in.shape.Length))
	for _, word := range code.Bits {
		content = binary.BigEndian.AppendUint64(content, word)
	}
	for _, value := range code.Values {
		content = binary.BigEndian.AppendUint64(content, math.Float64bits(value))
	}
	content = binary.BigEndian.AppendUint32(content, uint32(len(code.Output)))
	content = append(content, code.Output...)
	content = append(content, code.Metadata...)
	in.content = content
	return uuid.NewSHA1(codeNamespace, in.content).String()
}
