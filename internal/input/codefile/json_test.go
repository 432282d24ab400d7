package codefile_test

import (
	"strings"
	"testing"

	"github.com/engram/engram/internal/input/codefile"
)

func firstID(t *testing.T, with reader, file string) string {
	t.Helper()
	codes, err := read(with, file)
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return strings.Fields(codes[0])[0]
}

func TestIDsFollowTheContent(t *testing.T) {
	// Python's uuid5 gives this for the layout that contentID states. Stored ids depend on it.
	const want = "ac73d4e1-3933-5586-8e3b-4c8c95c6bd7d"
	for _, got := range []string{
		firstID(t, readTable, "hex,b,a\n0B4,2,1\n"),
		firstID(t, codefile.ReadLines, `{"bits":"000010110100","metadata":{ "b":"2", "a":"\u0031" }}`),
		firstID(t, codefile.ReadDocument, `{"codes":[{"base64":"C0A=","metadata":{"a":"1","b":"2"}}]}`),
	} {
		if got != want {
			t.Errorf("id %s, want %s", got, want)
		}
	}

	seen := map[string]bool{want: true}
	for _, other := range []string{
		`{"hex":"0b4"}`, `{"hex":"0b5"}`, `{"hex":"0b4","output":{"hex":"1"}}`, `{"hex":"0b4","output":{"hex":"2"}}`,
		`{"hex":"0b4","metadata":{"n":9007199254740992}}`, `{"hex":"0b4","metadata":{"n":9007199254740993}}`,
	} {
		id := firstID(t, codefile.ReadLines, other)
		if seen[id] {
			t.Errorf("%s shares its id with other content", other)
		}
		seen[id] = true
	}
}

func TestBadJSONNamesThePlace(t *testing.T) {
	for _, c := range []struct {
		with       reader
		file, want string
	}{
		{codefile.ReadDocument, `{}`, "codes: is missing"},
		{codefile.ReadDocument, `{"codes":{}}`, "codes: must be an array"},
		{codefile.ReadDocument, `{"codes":[{"hex":"0b4"},`, "cut short"},
		{codefile.ReadDocument, `{"codes":[{"hex":"0b4"},{"hex":"b4"}]}`, "codes[1]: hex: has 2 hex digits"},
		{codefile.ReadDocument, `{"codes":[{"hex":"0b4","meta":{}}]}`, "codes[0].meta: unknown field"},
		{codefile.ReadDocument, `{"codes":[{"id":1,"hex":"0b4"}]}`, "codes[0].id: must be a string"},
		{codefile.ReadDocument, `{"codes":[{"hex":"0b4","metadata":[]}]}`, "metadata: must be an object"},
		{codefile.ReadDocument, `{"codes":[{"hex":"0b4","output":{}}]}`, "output: needs exactly one"},
		{codefile.ReadLines, "{\"hex\":\"0b4\"}\n\n{\"hex\":\"0b\"}", "line 3: hex"},
		{codefile.ReadLines, "\n", "empty"},
	} {
		if _, err := read(c.with, c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.want)
		}
	}
}
