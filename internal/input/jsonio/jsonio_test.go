package jsonio_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
)

type document struct {
	Count *int `json:"count"`
	Items []struct {
		Name string `json:"name"`
	} `json:"items"`
}

func TestErrorsNameTheFieldAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		``:                               "the body is empty",
		`{"count":`:                      "cut short",
		`[]`:                             "the JSON must be an object",
		`{"count":1,}`:                   "not valid JSON at byte",
		`{} {}`:                          "not valid JSON at byte 4",
		`{"Count":1}`:                    "Count: unknown field",
		`{"count":1,"count":2}`:          "count: is given twice",
		`{"count":1.5}`:                  "count: must be a whole number",
		`{"count":"1"}`:                  "count: must be a whole number",
		`{"count":99999999999999999999}`: "count: 99999999999999999999 is out of range",
		`{"items":[{},{"name":3}]}`:      "items[1].name: must be a string",
	} {
		var d document
		for _, err := range []error{jsonio.Unmarshal([]byte(text), &d), jsonio.Read(strings.NewReader(text), &d)} {
			if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", text, err, want)
			}
		}
	}
}

func TestByteOrderMarksAreObeyed(t *testing.T) {
	for _, text := range []string{"\xef\xbb\xbf7", "\xff\xfe7\x00", "\xfe\xff\x007"} {
		var number int
		if err := jsonio.Unmarshal([]byte(text), &number); err != nil || number != 7 {
			t.Errorf("%q: got %d, %v", text, number, err)
		}
	}
}

func TestLines(t *testing.T) {
	broken := errors.New("broken")
	for _, c := range []struct {
		input   io.Reader
		numbers []int
		failure string
	}{
		{strings.NewReader("1\r\n\r\n 2"), []int{1, 2}, ""},
		{strings.NewReader("1\n\nx\n4\n"), []int{1}, "line 3"},
		{strings.NewReader("1\n" + strings.Repeat(" ", limits.LineBytes+1)), []int{1}, "line 2: is longer"},
		{io.MultiReader(strings.NewReader("100\n23"), iotest.ErrReader(broken)), []int{100}, "broken"},
	} {
		var numbers []int
		err := jsonio.Lines(c.input, func(n int) error { numbers = append(numbers, n); return nil })
		if !slices.Equal(numbers, c.numbers) || (err == nil) != (c.failure == "") ||
			err != nil && !strings.Contains(err.Error(), c.failure) {
			t.Errorf("got %v, %v; want %v, %q", numbers, err, c.numbers, c.failure)
		}
	}
}
