package jsonio

import (
	"bufio"
	"bytes"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
)

// Peek returns r as text, and whether that starts as an object or an array does.
// Text that is blank, or that fails to arrive, counts as JSON, whose readers say so.
func Peek(r io.Reader) (text *bufio.Reader, isJSON bool) {
	text = bufio.NewReader(Text(r))
	for n := 1; ; n++ {
		head, err := text.Peek(n)
		if head = bytes.TrimSpace(head); len(head) > 0 || err != nil {
			return text, len(head) == 0 || head[0] == '{' || head[0] == '['
		}
	}
}

// Values passes each of the values in data to use. They need not be one to a line, since curl -d
// drops the line ends and jq adds more. A fault names the line, unless there is only one value.
func Values(data []byte, use func(jsontext.Value) error) error {
	text, err := io.ReadAll(Text(bytes.NewReader(data)))
	if err != nil {
		return fault.Invalidf("not valid text: %v", err)
	}
	values := jsontext.NewDecoder(bytes.NewBuffer(text))
	for first := true; ; first = false {
		rest := bytes.TrimLeft(text[values.InputOffset():], " \t\r\n")
		if len(rest) == 0 && !first {
			return nil
		}
		raw, malformed := values.ReadValue()
		if malformed != nil {
			raw = rest // decoding it gives the cause in the caller's terms
		}
		err := use(raw)
		if err == nil && malformed != nil {
			err = fault.Invalidf("not valid JSON: it has a stray byte-order mark or separator")
		}
		switch {
		case err == nil:
		case first && len(bytes.TrimSpace(rest[len(raw):])) == 0:
			return err
		default:
			return fault.At(err, "line %d", 1+bytes.Count(text[:len(text)-len(rest)], []byte("\n")))
		}
	}
}
