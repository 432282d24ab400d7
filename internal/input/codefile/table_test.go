package codefile_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/limits"
)

type reader func(io.Reader, pattern.Shape, codefile.Sink) error

func readTable(r io.Reader, shape pattern.Shape, sink codefile.Sink) error {
	return codefile.ReadTable(r, "", codefile.Codes(shape, sink))
}

// read returns each 12-bit code of a file as "id hex metadata".
func read(with reader, file string) (codes []string, err error) {
	err = with(strings.NewReader(file), pattern.Shape{Length: 12, Kind: pattern.Binary}, func(code bank.Code) error {
		codes = append(codes,
			strings.TrimSpace(fmt.Sprintf("%s %s %s", code.ID, code.Bits.AppendHex(nil, 12), code.Metadata)))
		return nil
	})
	return codes, err
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
		String("id\thex\r\nä\t0b4\r\nb\t101\r\n")
	want := []string{"ä 0b4", "b 101"}
	for name, file := range map[string]string{
		"plain":               "ä,0b4\nb,101\n",
		"no last newline":     "ä,0b4\nb,101",
		"semicolons, CRLF":    "ä;0b4\r\nb;101\r\n",
		"tabs, CR":            "ä\t0b4\rb\t101\r",
		"BOM":                 "\ufeffä,0b4\nb,101\n",
		"UTF-16":              utf16,
		"quotes and spaces":   "\"ä\", \"0B4\"\n  b , 101 \n",
		"spaces round quotes": " \"ä\" , \"0b4\" \nb,101\n",
		"title that says hex": "Markers, hex\nCode\nid,hex\nä,0b4\nb,101\n",
		"0x":                  "ä,0xb4\nb,0X101\n",
		"empty rows":          "\n;;\nä;0b4;\n ; ; \n\nb;101;\n;;\n",
		"margin":              ",,\n,ä,0b4\n,b,101\n",
		"comment":             "# markers, 2026\nä,0b4\n# more\nb,101\n",
		"sep line":            "sep=;\nä;0b4\nb;101\n",
		"bits":                "ä,000010110100\nb,000100000001\n",
		"header":              " HEX ;Id\n0b4;ä\n101;b\n",
		"header of code":      "id,code\nä,0b4\nb,101\n",
		"header of hash":      "id,Hash\nä,0b4\nb,101\n",
		"header of base64":    "id,base64\nä,C0A=\nb,EBA=\n",
		"title":               "Our \"best\" markers, 2026;\n;\nid;hex\nä;0b4\nb;101\n",
		"joined files":        "id,hex\nä,0b4\nid,hex\nb,101\n",
		"row numbers":         ",id,hex\n0,ä,0b4\n1,b,101\n",
	} {
		if got, err := read(readTable, file); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRowsThatOnlyLookSpecial(t *testing.T) {
	for file, want := range map[string][]string{
		"hex,0b4\nbits,101\n":                  {"hex 0b4", "bits 101"},
		"#1,101\n#2,0b4\n":                     {"#1 101", "#2 0b4"},
		"a,b;0b4\nc;1e5\n":                     {"a,b 0b4", "c 1e5"},
		"id,hex,n\na,0b4,5\" disk\n":           {`a 0b4 {"n":"5\" disk"}`},
		"id,base64,n\na,C0A=,hex\n":            {`a 0b4 {"n":"hex"}`},
		"id,hex\na,101\n":                      {"a 101"},
		"id\tz\thex\ty\na\t\t0b4\t1\n":         {`a 0b4 {"y":"1"}`},
		"z,id,hex,Y\n\"x,\n\"\"\",a,0b4,<b>\n": {`a 0b4 {"Y":"<b>","z":"x,\n\""}`},
	} {
		if got, err := read(readTable, file); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func TestBadTablesNameTheLineAndTheCause(t *testing.T) {
	for file, causes := range map[string][]string{
		"":                                {"empty"},
		"id,hex\n,\n":                     {"empty"},
		"title\n\nid,hex\na,0b4\n\nb,0g4": {"line 6", "'g'"},
		"s1,0bZ\n":                        {"line 1", "'Z'"},
		"s1;0bZ\ns2;0b4\n":                {"line 1", "'Z'"},
		"s1\tO04\n":                       {"line 1", "'O'"},
		"x,123\ny,456\n":                  {"hex or decimal", "header"},
		"0g4\n0b4\n":                      {"line 1", "'g'"},
		"frame,tag\n0,0b4\n":              {"line 1", "a header names"},
		"a,0b4\nb,1.23E+11\n":             {"line 2", "spreadsheet", "scientific"},
		"a;1,23E+11\nb;0b4\n":             {"line 1", "spreadsheet", "scientific"},
		"a,0b4\nb,12\n":                   {"line 2", "leading zeros"},
		"a,0b4\nabc\n":                    {"line 2", "no code"},
		"0b4\nabc,0b4\n":                  {"line 2", "2 cells"},
		"a,0b4,x\n":                       {"line 1", "3 cells"},
		"id,hex\na,0b4,x\n":               {"line 2", "column 3"},
		"101\n110\n":                      {"header"},
		"10110100\n000010110100\n":        {"line 1", "header"},
		"000010110100\n10110100\n":        {"line 2", "header"},
		"000010110100\n0b4\n":             {"line 2", "one spelling"},
		"0b4\n000000000010\n":             {"line 2", "one spelling"},
		"hex,bits\n":                      {"line 1", "both"},
		"id,hex,a,a\n":                    {"line 1", "twice"},
		"id,hex,note\na,0b4,\"x\nb,101,":  {"line 2", "never closed"},
		"hex\n0b4\n#N/A\n":                {"line 3", "#N/A"},
		"#1,0b4\n#2,0bz\n":                {"line 2", "'z'"},
		`{"codes":[]}`:                    {"Content-Type"},
		"\xe4,0b4\n":                      {"line 1", "UTF-8"},
		"0\x00b\x004\x00":                 {"byte-order mark"},
		"0b4\n" + strings.Repeat("f", 2*limits.RowBytes): {"limit"},
	} {
		_, err := read(readTable, file)
		for _, cause := range causes {
			if fault.KindOf(err) == fault.Internal || !strings.Contains(err.Error(), cause) {
				t.Errorf("%.40q: got %v, want %q", file, err, cause)
			}
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		"t\nid;hex;x\r\na;0b4;\"y\"\r\n", ",a,0x1\n", `{"hex":"0b4","metadata":{"a":1}}`,
		`{"codes":[{"base64":"C0A="}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		for _, with := range []reader{readTable, codefile.ReadLines, codefile.ReadDocument} {
			if _, err := read(with, file); err != nil && fault.KindOf(err) == fault.Internal {
				t.Errorf("not the caller's fault: %v", err)
			}
		}
	})
}

func TestALongTableKeepsItsOrderAndItsLineNumbers(t *testing.T) {
	var lines, want []string
	for i := range 10_000 {
		lines = append(lines, fmt.Sprintf("%d,%03x", i, 0xfff-i%0x1000))
		want = append(want, fmt.Sprintf("%d %03x", i, 0xfff-i%0x1000))
	}
	if got, err := read(readTable, strings.Join(lines, "\n")); err != nil || !slices.Equal(got, want) {
		t.Fatalf("read %d codes, %v", len(got), err)
	}
	for _, bad := range []string{`x,"`, "x,y"} {
		for _, line := range []int{2, 1024, 1025, 9000} {
			got, err := read(readTable, strings.Join(slices.Insert(slices.Clone(lines), line-1, bad), "\n"))
			if len(got) != line-1 || !strings.HasPrefix(fmt.Sprint(err), fmt.Sprintf("line %d:", line)) {
				t.Errorf("%s at line %d: read %d codes, %v", bad, line, len(got), err)
			}
		}
	}
}
