package filter

import (
	"bytes"
	"math/big"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
)

func TestABadFilterNamesItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		`3`:                       "must be an object",
		`{"k":[[1]]}`:             "an array of those",
		`{"k":{}}`:                "is empty",
		`{"exif":{"camera":"x"}}`: "with a dot",
		`{"k":{"$gt":1}}`:         "gt, gte",
		`{"k":{"gt":true}}`:       "a number or a string",
		`{"k":{"not":{"gt":1}}}`:  "not: must be",
		`{"k":{"exists":1}}`:      "true or false",
	} {
		err := json.Unmarshal([]byte(text), new(Filter))
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", text, err, cause)
		}
	}
}

func FuzzNumbersSortAsTheirValues(f *testing.F) {
	for _, seed := range [][2]string{
		{"1", "1.0"},
		{"-1.5", "-1.55"},
		{"-0", "0e5"},
		{".01", "1e-2"},
		{"10", "9.99"},
		{"-10", "+007"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		var values [2]*big.Rat
		for i, text := range []string{a, b} {
			d, ok := parseDecimal([]byte(text))
			if !ok || max(d.exponent, -d.exponent) > 999 {
				return
			}
			values[i], ok = new(big.Rat).SetString(text)
			if !ok {
				t.Fatalf("%q is no number", text)
			}
			if isJSON := jsontext.Value(text).IsValid(); isJSON != (classOfText([]byte(text)) == numericText) {
				t.Fatalf("%q is valid JSON: %v", text, isJSON)
			}
		}
		got := bytes.Compare(appendNumber(nil, []byte(a)), appendNumber(nil, []byte(b)))
		want := values[0].Cmp(values[1])
		if got != want {
			t.Fatalf("%s against %s: got %d, want %d", a, b, got, want)
		}
	})
}

// A filter of plain values, read as metadata, is one that it passes; and any survives storage.
func FuzzFilter(f *testing.F) {
	for _, seed := range []string{
		`{"a":1.50,"b.c":["x",null,1e21]}`, `{"a":{"gt":1}}`, `{"\n":"\ud83d\ude00"}`, `{"a":[}`, `{"a":[tru`, `null`,
		`{"a":"2026-05-02 08:00:00.5+02","b":{"lte":"2026-05"}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var (
			reader      Reader
			read, again Filter
		)
		reader.Terms(text, "a.b", func([]byte) {})
		reader.Terms(text, "a", func([]byte) {})
		if json.Unmarshal(text, &read) != nil {
			return
		}
		stored, err := json.Marshal(read)
		if err != nil || json.Unmarshal(stored, &again) != nil || again.String() != read.String() {
			t.Fatalf("%s came back as %s (error %v)", read, again, err)
		}
		for key, condition := range read {
			covered := condition.text.Kind() == '{' || string(condition.text) == "[]"
			reader.Terms(text, key, func(term []byte) { covered = covered || condition.Tests[0].Covers(term) })
			if !covered {
				t.Fatalf("%s does not pass itself under %q", text, key)
			}
		}
	})
}
