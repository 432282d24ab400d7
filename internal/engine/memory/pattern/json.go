package pattern

import (
	"bytes"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

const unknownSymbol = '?'

var errTooLong = fault.Invalidf("is longer than the limit of %d positions", limits.Length)

// Symbols is a string of 0, 1 and ? (unknown). In JSON it may also be an array
// of 0, 1 and null, or of false and true.
type Symbols string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *Symbols) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		token, err := dec.ReadToken()
		*s = Symbols(token.String())
		return err
	}
	symbols, err := readArray(dec, "a string or an array of 0, 1 and null", func(element []byte) (byte, bool) {
		switch string(element) {
		case "0", "0.0", "false":
			return '0', true
		case "1", "1.0", "true":
			return '1', true
		}
		return unknownSymbol, string(element) == "null"
	})
	*s = Symbols(symbols)
	return err
}

// Numbers is a real vector in which NaN, JSON's null, is unknown.
type Numbers []float64

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (n *Numbers) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	*n, err = readArray(dec, "an array of finite numbers and null", func(element []byte) (float64, bool) {
		if string(element) == "null" {
			return math.NaN(), true
		}
		value, err := strconv.ParseFloat(string(element), 64)
		return value, err == nil
	})
	return err
}

// readArray reads a flat array. The decoder has checked the syntax, so cutting
// at commas is safe: a piece of a string or of a nested value never parses.
func readArray[T any](dec *jsontext.Decoder, want string, parse func(element []byte) (T, bool)) ([]T, error) {
	array, err := dec.ReadValue()
	if err != nil || array.Kind() == 'n' {
		return nil, err
	}
	if array.Kind() != '[' {
		return nil, fault.Invalidf("must be %s", want)
	}
	rest := bytes.TrimSpace(array[1 : len(array)-1])
	size := bytes.Count(rest, []byte{','}) + 1
	if size > limits.Length {
		return nil, errTooLong
	}
	elements := make([]T, 0, size)
	for len(rest) > 0 {
		var text []byte
		text, rest, _ = bytes.Cut(rest, []byte{','})
		text = bytes.TrimSpace(text)
		element, ok := parse(text)
		if !ok {
			return nil, errElement(want, len(elements), text)
		}
		elements = append(elements, element)
	}
	return elements, nil
}

func errElement(want string, position int, text []byte) error {
	if bytes.HasPrefix(text, []byte("[")) {
		return fault.Invalidf("is an array of arrays, but must be flat: join its rows in order, as numpy's ravel does")
	}
	if number, err := strconv.Atoi(string(text)); err == nil {
		advice := bytesAdvice
		if number == -1 {
			advice = "send −1 and 1 as values"
		}
		return fault.Invalidf("must be %s, but position %d is %d; %s", want, position, number, advice)
	}
	return fault.Invalidf("must be %s, but position %d is %.24s", want, position, text)
}
