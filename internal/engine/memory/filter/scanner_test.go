package filter

import (
	"bytes"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// values lists a value and all that is within it, names too, as the scanner finds them.
func values(value jsontext.Value) []string {
	all := []string{string(value)}
	s := scanner{rest: value}
	if s.enter('{') || s.enter('[') {
		for s.more() {
			all = append(all, values(s.read())...)
		}
	}
	return all
}

// decodedValues is values by a decoder.
func decodedValues(t *testing.T, value jsontext.Value) []string {
	all := []string{string(value)}
	if value.Kind() != '{' && value.Kind() != '[' {
		return all
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(value))
	_, err := decoder.ReadToken()
	for err == nil && !isCloser(byte(decoder.PeekKind())) {
		var member jsontext.Value
		member, err = decoder.ReadValue()
		all = append(all, decodedValues(t, member)...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func FuzzTheScannerFindsWhatADecoderDoes(f *testing.F) {
	for _, seed := range []string{
		`{"a":1,"b":[true,null,-1.5e+3],"c":{"d":{},"e":[[],[{}]]}}`,
		`{"}":"]\"","\\":"\\\\","{":["\\\"[",":,"],"é":"\u0022"}`,
		"{ \"a\" :\t[ 1 ,\r\n2 ] , \"b\" : false }",
		`{"a":"\`, `{"a":[}`, `{"a"}]`, `{:,`, `{"`, "{\x00", ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		new(Reader).Terms(text, "a", func([]byte) {}) // It must end, whatever the text.
		if !jsontext.Value(text).IsValid() {
			return
		}
		if got, want := values(text), decodedValues(t, text); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
