// Package samplefile reads a sensor's samples, a row of numbers for each moment, and writes them as JSON.
//
// A clip is {"samples":[[…],…]}, several of those in turn, a table or a .npy array.
// A stream is lines of that JSON, or a table's rows. Values are given out row after row.
package samplefile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/input/npy"
	"github.com/engram/engram/internal/input/table"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// Shape says what a row holds.
type Shape struct {
	Channels int
	Columns  []string // to take from a table's header, one for each channel; or none
}

// Marshal returns one or more rows of finite values as the JSON that [Read] takes, in memory reserved from ctx.
func Marshal(ctx context.Context, values []float64, channels int) ([]byte, error) {
	const longestNumber = len("-1.2345678901234567e-308],[")
	// The text is copied as it grows.
	if err := ram.Reserve(ctx, int64(2*longestNumber*len(values))); err != nil {
		return nil, err
	}
	text := []byte(`{"samples":[[`)
	for i, x := range values {
		switch {
		case i%channels > 0:
			text = append(text, ',')
		case i > 0:
			text = append(text, "],["...)
		}
		text = strconv.AppendFloat(text, x, 'g', -1, 64)
	}
	return append(text, "]]}"...), nil
}

var errTooMany = fault.New(fault.TooLarge, "a clip may hold at most %d numbers", limits.ClipValues)

// Read returns the values of a clip, whose memory is reserved from ctx.
func Read(ctx context.Context, data []byte, s Shape) (values []float64, err error) {
	memory := ram.NewPart(ctx)
	add := func(more []float64) error {
		count := len(values) + len(more)
		if count > limits.ClipValues {
			return errTooMany
		}
		if count > cap(values) {
			if err := memory.Resize(3 * 8 * int64(count)); err != nil { // They are copied as they grow.
				return err
			}
		}
		values = append(values, more...)
		return nil
	}
	switch _, isJSON := jsonio.Peek(bytes.NewReader(data)); {
	case bytes.HasPrefix(data, []byte(npy.Magic)):
		err = s.readArray(ctx, data, add)
	case isJSON:
		err = jsonio.Values(data, func(raw jsontext.Value) error { return s.readJSON(raw, add) })
	default:
		err = Lines(bytes.NewReader(data), s, add)
	}
	if err == nil && len(values) == 0 {
		err = fault.Invalidf("the clip holds no row of numbers")
	}
	return values, err
}

// Lines passes the values of each line of NDJSON, or row of a table, to use as it arrives.
// The slice is not use's to keep. A fault, from use too, names the line.
func Lines(r io.Reader, s Shape, use func(values []float64) error) error {
	text, isJSON := jsonio.Peek(r)
	if isJSON {
		return jsonio.Lines(text, func(raw jsontext.Value) error { return s.readJSON(raw, use) })
	}
	return table.Scan(text, table.Layout{Names: s.Columns, Width: s.Channels}, use)
}

func (s Shape) readArray(ctx context.Context, data []byte, use func([]float64) error) error {
	array, err := npy.NewReader(ctx, bytes.NewReader(data))
	switch {
	case err != nil:
		return err
	case array.Columns != s.Channels:
		return fault.Invalidf("the array has %d rows of %d, but the recogniser has %d channels; "+
			"it needs a row for each moment", array.Rows, array.Columns, s.Channels)
	case array.Rows > limits.ClipValues/s.Channels:
		return errTooMany
	}
	row := make([]float64, s.Channels)
	for err == nil {
		if err = array.Next(); err == nil {
			array.Floats(row)
			err = use(row)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readJSON reads a document, or its bare array.
func (s Shape) readJSON(raw jsontext.Value, use func([]float64) error) (err error) {
	document := struct {
		Samples rows `json:"samples"`
	}{rows{channels: s.Channels}}
	if raw.Kind() == '[' {
		err = jsonio.Unmarshal(raw, &document.Samples)
	} else {
		err = jsonio.Unmarshal(raw, &document)
	}
	switch {
	case err != nil:
		return err
	case document.Samples.values == nil:
		return fault.Invalidf("samples: is missing")
	}
	return use(document.Samples.values)
}

// rows decodes an array of rows. A slice of slices would be slower, and would take null for 0.
type rows struct {
	channels int
	values   []float64
}

// UnmarshalJSONFrom also takes a flat array, as one row or as the moments of one channel.
func (r *rows) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	r.values = []float64{}
	return r.readArray(dec, true)
}

func (r *rows) readArray(dec *jsontext.Decoder, outermost bool) error {
	if token, err := dec.ReadToken(); err != nil || token.Kind() != '[' {
		return cmp.Or(err, errAt(dec, "must be an array"))
	}
	nested := outermost && dec.PeekKind() == '['
	count := 0
	for ; dec.PeekKind() != ']'; count++ {
		var err error
		switch {
		case len(r.values) > limits.ClipValues:
			return errTooMany
		case nested:
			err = r.readArray(dec, false)
		default:
			err = r.readNumber(dec)
		}
		if err != nil {
			return err
		}
	}
	isRow := !outermost || !nested && count > 0 && r.channels > 1
	if _, err := dec.ReadToken(); err != nil || !isRow || count == r.channels {
		return err
	}
	return errAt(dec, "has %d numbers, but the recogniser has %d channels; it needs a row for each moment",
		count, r.channels)
}

func (r *rows) readNumber(dec *jsontext.Decoder) error {
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return errAt(dec, "must be a finite number, not %.40s", text)
	}
	r.values = append(r.values, value+0) // Adding 0 turns −0 into 0, as the other readers do.
	return nil
}

// errAt blames the value that was read last.
func errAt(dec *jsontext.Decoder, format string, args ...any) error {
	return &json.SemanticError{JSONPointer: dec.StackPointer(), Err: fault.Invalidf(format, args...)}
}
