package codefile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/input/npy"
	"github.com/engram/engram/internal/input/table"
	"github.com/engram/engram/internal/limits"
)

var (
	errNotUTF8 = fault.Invalidf(
		"is not UTF-8 text: save the file as CSV UTF-8, or name its encoding, as in text/csv; charset=windows-1252")
	jsonStart = regexp.MustCompile(`\A\s*\{\s*"\w+"\s*:`)
)

// Spellings are the names of the ways to write a pattern.
var Spellings = []string{"hex", "bits", "base64", "integer", "values", "float32"}

// ReadTable reads CSV or plain text: code or id,code a line, or any columns
// under a header that names the code's spelling, or rows of numbers.
// A spelling that is not empty is that of a file whose header names none.
func ReadTable(r io.Reader, spelling string, into *Target) error {
	text := bufio.NewReaderSize(jsonio.Text(r), limits.RowBytes)
	sample, err := text.Peek(limits.RowBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if bytes.HasPrefix(sample, []byte(npy.Magic)) {
		return fault.Invalidf("the body is a .npy file, so its Content-Type must be application/x-npy")
	}
	if bytes.IndexByte(sample, 0) >= 0 {
		return fault.Invalidf("the file is not UTF-8 text " +
			"(a workbook, an archive, or UTF-16 without a byte-order mark?): save it as CSV UTF-8")
	}
	if jsonStart.Match(sample) {
		return fault.Invalidf("the body is JSON, so its Content-Type must be application/json or application/x-ndjson")
	}
	if len(sample) == limits.RowBytes {
		sample = withoutLastLine(sample)
	}
	layout, top, err := findLayout(sample, into.shape, spelling)
	if err != nil {
		return err
	}
	slices.SortFunc(layout.others, func(a, b int) int { return compareNames(layout.header[a], layout.header[b]) })
	t := rowReader{
		layout:  &layout,
		into:    into,
		speller: speller{length: into.shape.Length, named: layout.spelling, isHash: layout.isHash},
		bits:    pattern.NewBits(into.shape.Length),
		numeric: newNumberRows(&layout, top, into.allowsUnknown),
	}
	rows := table.NewReader(text, layout.Dialect)
	rows.Skip = layout.skip
	if err := readAhead(rows, t.takeRow); err != nil {
		return err
	}
	if t.taken == 0 {
		return errNoCodes
	}
	return cmp.Or(t.speller.finish(), t.numeric.finish())
}

// withoutLastLine drops the line that a sample may have cut short, unless it is the only one.
func withoutLastLine(sample []byte) []byte {
	if end := bytes.LastIndexByte(sample, table.LineEnd(sample)); end >= 0 {
		return sample[:end+1]
	}
	return sample
}

// rowReader passes the rows of a table to a target.
type rowReader struct {
	*layout
	into     *Target
	speller  speller
	bits     pattern.Bits
	numeric  *numberRows
	metadata []byte
	taken    int
}

func (t *rowReader) takeRow(row table.Row) (err error) {
	if t.isHeader(row) {
		return nil
	}
	if err := t.checkRow(row.Cells); err != nil {
		return err
	}
	metadata := t.metadataOf(row.Cells)
	if len(metadata) > limits.MetadataBytes {
		return errLargeMetadata
	}
	id := t.idOf(row)
	t.taken++
	var spelling pattern.Spelling
	switch {
	case t.numbers != nil:
		spelling.Values, err = t.numeric.read(row, id)
		if spelling.Values == nil {
			return err
		}
	case t.spelling == "values":
		spelling.Values, err = t.numeric.readList(row)
	case t.spelling == "float32":
		spelling.Float32 = row.Cells[t.code]
	case t.into.allowsUnknown && strings.Contains(row.Cells[t.code], "?"):
		spelling.Bits = pattern.Symbols(row.Cells[t.code])
	default:
		if err := t.speller.parse(t.bits, row.Cells[t.code]); err != nil {
			return explainCell(row.Cells[t.code], err)
		}
		return t.into.takeBits(id, t.bits, metadata)
	}
	if err != nil {
		return err
	}
	return t.into.takeSpelling(id, spelling, metadata)
}

func (t *rowReader) idOf(row table.Row) string {
	if t.id < 0 {
		return ""
	}
	id := row.Cell(t.id)
	if t.hasIndex && t.id == 0 {
		if number, err := strconv.Atoi(id); err == nil && 0 <= number && number < limits.Codes && strconv.Itoa(number) == id {
			return t.into.rowID(number)
		}
	}
	return id
}

// isHeader is true also of a header further down, since files that are joined end to end repeat it.
func (t *rowReader) isHeader(row table.Row) bool {
	switch {
	case t.header == nil:
		return false
	case row.Line == t.skip+1:
		return true
	}
	return slices.Equal(row.Cells, t.header) || t.hasIndex && slices.Equal(row.Cells, t.header[1:])
}

func (t *rowReader) checkRow(cells []string) error {
	for column, cell := range cells {
		switch {
		case column != t.code && !utf8.ValidString(cell):
			return errNotUTF8
		case cell == "" || column == t.code || column == t.id || column == 0 && t.hasIndex:
		case t.header == nil && t.numbers != nil:
			if len(t.numbers) == 0 || column < t.numbers[0] || column > t.numbers[len(t.numbers)-1] {
				return fault.Invalidf("has more cells than the first row of numbers")
			}
		case t.header == nil:
			return fault.Invalidf("has %d cells, but with no header every line is code, or every line is id,code; %s",
				len(cells), headerAdvice)
		case column >= len(t.header) || t.header[column] == "":
			return fault.Invalidf("has %.40q in column %d, which the header does not name", cell, column+1)
		}
	}
	switch {
	case t.numbers != nil || t.code < len(cells) && cells[t.code] != "":
		return nil
	case t.header == nil:
		return fault.Invalidf("has no code in column %d; a title needs a header below it, and %s",
			t.code+1, headerAdvice)
	}
	return fault.Invalidf("has no code in column %d", t.code+1)
}

// metadataOf writes normal metadata, since the columns have been put in order.
func (t *rowReader) metadataOf(cells []string) []byte {
	object := t.metadata[:0]
	for _, column := range t.others {
		if column < len(cells) && cells[column] != "" {
			object = append(object, ',')
			object = appendQuoted(object, t.header[column])
			object = append(object, ':')
			object = appendQuoted(object, cells[column])
		}
	}
	if len(object) == 0 {
		return nil
	}
	object[0] = '{'
	object = append(object, '}')
	t.metadata = object
	return object
}

func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // fails only on invalid UTF-8, which has been refused
	return dst
}
