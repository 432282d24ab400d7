package codefile_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/testenv/property"
)

func TestAMissingNumberIsNamedWhereverItIs(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		shape := pattern.Shape{Length: rapid.IntRange(3, 5).Draw(t, "length"), Kind: pattern.Analogue}
		hasID := rapid.Bool().Draw(t, "ids")
		hasHeader := rapid.Bool().Draw(t, "header")
		var rows [][]string
		add := func(id, note string, cell func(column int) string) {
			var cells []string
			if hasID {
				cells = append(cells, id)
			}
			for column := range shape.Length {
				cells = append(cells, cell(column))
			}
			if hasHeader {
				cells = append(cells, note)
			}
			rows = append(rows, cells)
		}
		if hasHeader {
			add("id", "note", func(column int) string { return string(rune('a' + column)) })
		}
		firstRow := len(rows)
		for i := range rapid.IntRange(2, 40).Draw(t, "rows") {
			add(fmt.Sprint("r", i), "fine", func(column int) string { return fmt.Sprint(float64(i+column) + 0.5) })
		}
		row := rapid.IntRange(firstRow, len(rows)-1).Draw(t, "row")
		column := rapid.IntRange(0, shape.Length-1).Draw(t, "column")
		if hasID {
			column++
		}
		rows[row][column] = rapid.SampledFrom([]string{"", "NA", "NaN", "oops"}).Draw(t, "cell")

		var file strings.Builder
		separator := rapid.SampledFrom([]string{",", ";", "\t"}).Draw(t, "separator")
		for _, cells := range rows {
			file.WriteString(strings.Join(cells, separator) + "\n")
		}
		_, err := readAs(readTable, shape, file.String())
		message := fmt.Sprint(err)
		if !strings.HasPrefix(message, fmt.Sprintf("line %d:", row+1)) || !strings.Contains(message, fmt.Sprint("column ", column+1)) {
			t.Fatalf("%q: %s", file.String(), message)
		}
	})
}

func TestAnyTableIsReadOrRefused(t *testing.T) {
	token := rapid.SampledFrom([]string{
		",", ",", ",", ";", " ", "\n", "\n", `"`, "[", "]", "0", "1", "2", "0.5", "NA", "?", "id", "hash", "values", "x", "0b4",
	})
	property.Check(t, func(t *rapid.T) {
		file := strings.Join(rapid.SliceOfN(token, 0, 24).Draw(t, "tokens"), "")
		shape := rapid.SampledFrom([]pattern.Shape{threeValues, twelveBits, {Length: 1, Kind: pattern.Analogue}}).Draw(t, "shape")
		spelling := rapid.SampledFrom(append([]string{"", "", ""}, codefile.Spellings...)).Draw(t, "spelling")
		err := codefile.ReadTable(strings.NewReader(file), spelling,
			codefile.Probes(shape, func(string, pattern.Probe) error { return nil }))
		if err != nil && fault.KindOf(err) == fault.Internal {
			t.Fatalf("not the caller's fault: %v", err)
		}
	})
}
