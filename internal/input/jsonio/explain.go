package jsonio

import (
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
)

// explain words a decoding error in the caller's terms, without Go's types.
// The error of a failed read passes unchanged.
func explain(err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return within(semantic.JSONPointer, explainMeaning(semantic))
	}
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return within(syntactic.JSONPointer, explainSyntax(syntactic))
	}
	return err
}

func explainSyntax(err *jsontext.SyntacticError) error {
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return fault.Invalidf("is given twice")
	case errors.Is(err, io.ErrUnexpectedEOF) && err.ByteOffset == 0:
		return fault.Invalidf("the body is empty, but must be JSON")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fault.Invalidf("not valid JSON: it is cut short")
	}
	return fault.Invalidf("not valid JSON at byte %d: %v", err.ByteOffset+1, err.Err)
}

func explainMeaning(err *json.SemanticError) error {
	switch {
	case errors.Is(err.Err, json.ErrUnknownName):
		return fault.Invalidf("unknown field")
	case fault.KindOf(err.Err) != fault.Internal:
		return err.Err
	case errors.Is(err.Err, strconv.ErrRange):
		return fault.Invalidf("%.24s is out of range", []byte(err.JSONValue))
	case err.Err != nil && !errors.Is(err.Err, strconv.ErrSyntax) || err.GoType == nil:
		return fault.Invalidf("%v", err.Err)
	case err.JSONPointer == "":
		return fault.Invalidf("the JSON must be %s", describe(err.GoType))
	}
	return fault.Invalidf("must be %s", describe(err.GoType))
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return describe(t.Elem())
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Slice || kind == reflect.Array:
		return "an array"
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "a number"
	case reflect.Int <= kind && kind <= reflect.Int64:
		return "a whole number"
	case reflect.Uint <= kind && kind <= reflect.Uint64:
		return "a whole number, 0 or more"
	}
	return "an object"
}

// deepestPath is how many steps of a place are shown.
const deepestPath = 8

// within puts a place, written as in codes[2].hex, in front of a fault.
func within(place jsontext.Pointer, err error) error {
	var path strings.Builder
	depth := 0
	for token := range place.Tokens() {
		depth++
		if depth > deepestPath {
			path.WriteString("…")
			break
		}
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			path.WriteString("." + token)
		}
	}
	if path.Len() == 0 {
		return err
	}
	return fault.At(err, "%.200s", strings.TrimPrefix(path.String(), "."))
}
