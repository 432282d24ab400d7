package table

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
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

func TestARowIsReadWithoutWaitingForTheNext(t *testing.T) {
	waits := iotest.ErrReader(errors.New("it read on"))
	row, err := NewReader(io.MultiReader(strings.NewReader("# x\n\n1, 2\r\n"), waits), Dialect{",", '\n'}).Read()
	if err != nil || row.Line != 3 || !slices.Equal(row.Cells, []string{"1", "2"}) {
		t.Errorf("got %v and %v", row, err)
	}
}

func TestSniffFindsTheSeparator(t *testing.T) {
	for sample, want := range map[string]string{
		"1,2\n": ",", "1, 2, 3\n": ",", "1,5;2,5\n": ";", "a b\t0,5\t1\n": "\t", "0,5 1,5 2,5\n": " ",
		"x;y;z\n": ";", "accel x,accel y\n": ",", "x y z\n": " ", "a|[1, 2]\n": "|",
	} {
		if got := Sniff([]byte(sample)).Separator; got != want {
			t.Errorf("%q: got %q, want %q", sample, got, want)
		}
	}
}

// Whichever marks a file has, it is read as the numbers that were written, or else refused.
func TestNumbersAreNeverMisread(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		printer := message.NewPrinter(rapid.SampledFrom([]language.Tag{language.English, language.German, language.French}).Draw(t, "language"))
		want := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) float64 {
			return float64(rapid.IntRange(-3e6, 3e6).Draw(t, "digits")) / math.Pow10(rapid.IntRange(0, 3).Draw(t, "places"))
		}), 1, 4).Draw(t, "numbers")
		var row Row
		for _, value := range want {
			row.Cells = append(row.Cells, printer.Sprint(number.Decimal(value)))
		}
		numbers := NewNumbers(Dialect{Separator: ";"})
		got := make([]float64, len(want))
		var errs []error
		for column := range got {
			var err error
			got[column], err = numbers.Parse(row, column)
			errs = append(errs, err)
		}
		if errors.Join(append(errs, numbers.Finish())...) == nil && !slices.Equal(got, want) {
			t.Fatalf("%q were read as %v", row.Cells, got)
		}
	})
}
