package bank

import (
	"bytes"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// walker picks the scalars out of JSON, as the texts by which they compare. A
// text lasts until its visit returns.
type walker struct {
	decoder *jsontext.Decoder
	text    []byte
}

// object walks the next value, which is an object. It calls field with each
// key, and then scalar with the value if that is a scalar, or with each scalar
// element if it is an array. It calls nested for any other value or element.
func (w *walker) object(field, scalar func(text []byte), nested func()) error {
	return w.members(func() error {
		if err := w.value(field, nested); err != nil {
			return err
		}
		if w.decoder.PeekKind() != '[' {
			return w.value(scalar, nested)
		}
		return w.members(func() error { return w.value(scalar, nested) })
	})
}

// members calls read until the next object or array is used up.
func (w *walker) members(read func() error) error {
	_, err := w.decoder.ReadToken()
	for err == nil {
		if kind := w.decoder.PeekKind(); kind == '}' || kind == ']' {
			_, err = w.decoder.ReadToken()
			break
		}
		err = read()
	}
	return err
}

func (w *walker) value(scalar func(text []byte), nested func()) error {
	value, err := w.decoder.ReadValue()
	if err != nil {
		return err
	}
	switch value.Kind() {
	case '{', '[':
		nested()
	case '"':
		w.text, err = jsontext.AppendUnquote(w.text[:0], value)
		scalar(w.text)
	case '0':
		scalar(shortestNumber(value))
	default:
		scalar(value)
	}
	return err
}

// shortestNumber leaves an integer as it is, however long.
func shortestNumber(literal []byte) []byte {
	if !bytes.ContainsAny(literal, ".eE") && string(literal) != "-0" {
		return literal
	}
	number, err := strconv.ParseFloat(string(literal), 64)
	switch size := math.Abs(number); {
	case err != nil:
		return literal
	case size == 0:
		return []byte("0")
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(nil, number, 'e', -1, 64)
	}
	return strconv.AppendFloat(nil, number, 'f', -1, 64)
}
