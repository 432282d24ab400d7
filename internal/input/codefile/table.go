package codefile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
)

var (
	errNotUTF8 = fault.Invalidf(
		"is not UTF-8 text: save the file as CSV UTF-8, or name its encoding, as in text/csv; charset=windows-1252")
	jsonStart = regexp.MustCompile(`\A\s*\{\s*"\w+"\s*:`)
)

// ReadTable reads CSV or plain text: code or id,code a line, or any columns
// under a header that names the code's spelling, or rows of numbers.
func ReadTable(r io.Reader, shape pattern.Shape, sink Sink) error {
	text := bufio.NewReaderSize(jsonio.Text(r), limits.RowBytes)
	sample, err := text.Peek(limits.RowBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if bytes.HasPrefix(sample, []byte(arrayMagic)) {
		return fault.Invalidf("the body is a .npy file, so its Content-Type must be application/x-npy")
	}
	if bytes.IndexByte(sample, 0) >= 0 {
		return fault.Invalidf("the file is not UTF-8 text " +
			"(a workbook, an archive, or UTF-16 without a byte-order mark?): save it as CSV UTF-8")
	}
	if jsonStart.Match(sample) {
		return fault.Invalidf("the body is JSON, so its Content-Type must be application/json or application/x-ndjson")
	}
	layout, err := findLayout(sample, shape)
	if err != nil {
		return err
	}
	slices.SortFunc(layout.others, func(a, b int) int { return compareNames(layout.header[a], layout.header[b]) })
	t := table{layout: layout, intake: intake{shape: shape, sink: sink}, bits: pattern.NewBits(shape.Length)}
	t.speller = speller{length: shape.Length, named: layout.spelling}
	for row, err := range readAhead(rows(text, layout.dialect, layout.skip)) {
		if err != nil {
			return err
		}
		if err := t.takeRow(row.cells); err != nil {
			return fault.At(err, "line %d", row.line)
		}
	}
	if t.codes == 0 {
		return errNoCodes
	}
	return t.speller.finish()
}

// table turns rows into codes.
type table struct {
	layout
	intake
	speller  speller
	bits     pattern.Bits
	values   []float64
	metadata []byte
	codes    int
	totals   totals
}

func (t *table) takeRow(cells []string) error {
	if len(cells) == len(t.header) && slices.Equal(cells, t.header) {
		return nil // files joined end to end repeat their header
	}
	if err := t.checkRow(cells); err != nil {
		return err
	}
	code, err := t.patternOf(cells)
	if err != nil {
		return err
	}
	if t.id >= 0 && t.id < len(cells) {
		code.ID = cells[t.id]
	}
	if t.numbers != nil {
		if t.totals.isTotal(code.ID, t.values) {
			return nil
		}
		t.totals.add(t.values)
	}
	t.codes++
	code.Metadata = t.metadataOf(cells)
	if len(code.Metadata) > limits.MetadataBytes {
		return errLargeMetadata
	}
	return t.take(code)
}

func (t *table) patternOf(cells []string) (code bank.Code, err error) {
	var spelling pattern.Spelling
	switch {
	case t.numbers != nil:
		t.values, err = parseNumbers(t.values[:0], cells, t.numbers)
		spelling.Values = t.values
	case t.spelling == "values":
		t.values, err = parseList(t.values[:0], cells[t.code])
		spelling.Values = t.values
	case t.spelling == "float32":
		spelling.Float32 = cells[t.code]
	default:
		return t.bitsOf(cells[t.code])
	}
	if err == nil {
		code.Bits, code.Values, err = spelling.Code(t.shape)
	}
	return code, err
}

func (t *table) bitsOf(cell string) (bank.Code, error) {
	if err := t.speller.parse(t.bits, cell); err != nil {
		return bank.Code{}, explainCell(cell, err)
	}
	if t.shape.Kind == pattern.Analogue {
		return bank.Code{Values: pattern.Probe{Signs: t.bits}.Numbers(t.shape.Length)}, nil
	}
	return bank.Code{Bits: t.bits}, nil
}

func (t *table) checkRow(cells []string) error {
	for column, cell := range cells {
		switch {
		case column != t.code && !utf8.ValidString(cell):
			return errNotUTF8
		case cell == "" || column == t.code || column == t.id || column == t.rowNumber:
		case t.header == nil && t.numbers != nil:
			if column < t.numbers[0] || column > t.numbers[len(t.numbers)-1] {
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
func (t *table) metadataOf(cells []string) []byte {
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
