package table

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/testenv/property"
)

func TestRowsReadWhatEncodingCSVWrites(t *testing.T) {
	cell := rapid.StringMatching(`(x|"|[x",;][x",;\t\n ]{0,5}[x",;])`)
	property.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.SliceOfN(cell, 1, 4)).Draw(t, "rows")
		separator := rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = separator
		writer.UseCRLF = rapid.Bool().Draw(t, "CRLF")
		if err := writer.WriteAll(want); err != nil {
			t.Fatal(err)
		}
		var got [][]string
		reader := NewReader(strings.NewReader(file.String()), Dialect{string(separator), '\n'})
		for {
			next, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, slices.Clone(next.Cells))
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("read %q from %q", got, file.String())
		}
	})
}
