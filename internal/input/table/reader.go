// Package table reads CSV and its kin as spreadsheets, R, pandas and people write them.
//
// [Sniff] finds a file's [Dialect], a [Reader] splits it into rows, and [Numbers]
// reads the cells that hold numbers. What the columns mean is left to the caller.
package table

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Dialect is how a file marks the ends of its cells and lines.
type Dialect struct {
	Separator string // a space stands for any run of white space
	LineEnd   byte   // \n, which covers CRLF, or the lone \r of Excel's Macintosh format
}

// Row is a line that is neither empty nor a comment. Its cells are trimmed, and the last is not empty.
type Row struct {
	Line  int // from 1
	Cells []string
}

// Cell returns the text in a column, from 0. It is empty past the row's end.
func (r Row) Cell(column int) string {
	if column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Reader reads RFC 4180, and also what people type: a space after a closing quote, a
// quote within a bare cell, and a list of numbers in square brackets. encoding/csv
// refuses those or, with LazyQuotes, silently joins cells and swallows lines.
type Reader struct {
	Dialect
	// Skip is how many lines at the top, such as a title, are passed over.
	Skip int

	text  *bufio.Reader
	line  int
	cells []string
}

// NewReader returns a Reader of UTF-8 text.
func NewReader(r io.Reader, d Dialect) *Reader {
	return &Reader{Dialect: d, text: bufio.NewReader(r)}
}

// Read returns the next row, or io.EOF. It waits for no input past that row's end, so it
// suits a live stream. The slice of cells is reused by the next call. A fault names its line.
func (r *Reader) Read() (Row, error) {
	for {
		line, err := r.readLine()
		row := Row{Line: r.line}
		if err == nil && r.line > r.Skip && !r.isComment(line) {
			row.Cells, err = r.split(line)
		}
		if err != nil {
			return row, fault.At(err, "line %d", row.Line)
		}
		if len(row.Cells) > 0 {
			return row, nil
		}
	}
}

// isComment is true also of the first line, if it tells Excel the file's separator.
func (r *Reader) isComment(line string) bool {
	return strings.HasPrefix(line, "# ") || r.line == 1 && separatorLine.MatchString(line)
}

var separatorLine = regexp.MustCompile(`(?i)\A"?sep=.`)

var errLongRow = fault.New(fault.TooLarge,
	"is longer than the limit of %d bytes, or has a quote that is never closed", limits.RowBytes)

func (r *Reader) readLine() (string, error) {
	r.line++
	var start []byte // of a line that is longer than the buffer
	line, err := r.text.ReadSlice(r.LineEnd)
	for errors.Is(err, bufio.ErrBufferFull) {
		start = append(start, line...)
		if len(start) >= limits.RowBytes {
			return "", errLongRow
		}
		line, err = r.text.ReadSlice(r.LineEnd)
	}
	if start != nil {
		line = append(start, line...)
	}
	if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
		return "", err
	}
	return strings.TrimRight(string(line), "\r\n"), nil
}

func (r *Reader) split(rest string) (cells []string, err error) {
	r.cells = r.cells[:0]
	filled := 0
	for more := true; more; {
		for rest != "" && (rest[0] == ' ' || rest[0] == '\t' && r.Separator == " ") {
			rest = rest[1:]
		}
		var cell string
		switch {
		case strings.HasPrefix(rest, `"`):
			cell, rest, more, err = r.cutQuoted(rest[1:])
		case strings.HasPrefix(rest, "[") && r.opensList(rest):
			cell, rest, more, err = r.cutList(rest)
		default:
			cell, rest, more = r.cut(rest)
		}
		if err != nil {
			return nil, err
		}
		cell = strings.TrimSpace(cell)
		r.cells = append(r.cells, cell)
		if cell != "" {
			filled = len(r.cells)
		}
	}
	return r.cells[:filled], nil
}

// cut is strings.Cut at the separator.
func (r *Reader) cut(text string) (cell, rest string, more bool) {
	cell, rest, more = strings.Cut(text, r.Separator)
	if r.Separator == " " {
		if tab := strings.IndexByte(cell, '\t'); tab >= 0 {
			return text[:tab], text[tab+1:], true
		}
	}
	return cell, rest, more
}

// cutQuoted is cut for a cell whose opening quote has been read. The cell may go on over more lines.
func (r *Reader) cutQuoted(inside string) (cell, rest string, more bool, err error) {
	var text strings.Builder
	for text.Len() <= limits.RowBytes {
		part, after, closed := strings.Cut(inside, `"`)
		text.WriteString(part)
		switch {
		case !closed:
			text.WriteByte('\n')
			inside, err = r.readLine()
			if errors.Is(err, io.EOF) {
				return "", "", false, fault.Invalidf("has a quote that is never closed")
			}
			if err != nil {
				return "", "", false, err
			}
		case strings.HasPrefix(after, `"`):
			text.WriteByte('"')
			inside = after[1:]
		default:
			after, rest, more = r.cut(after)
			if strings.TrimSpace(after) != "" {
				err = fault.Invalidf("has %.20q after a closing quote; a quote within quotes is written twice", after)
			}
			return text.String(), rest, more, err
		}
	}
	return "", "", false, errLongRow
}

// listCharacters are those of numbers, null and NaN, and what lies between them in a list.
const listCharacters = "0123456789.+-eE, \tnulaN"

// opensList reports whether text starts with a list of numbers that fills its cell or runs past the line's end.
func (r *Reader) opensList(text string) bool {
	inside := strings.TrimLeft(text, "[")
	after := strings.TrimLeft(inside, listCharacters)
	if after == "" {
		return inside == "" || strings.ContainsAny(inside, ".0123456789")
	}
	tail, _, _ := r.cut(after)
	return strings.Trim(tail, "] ") == "" && after[0] == ']'
}

// cutList is cut for a list, which numpy prints over several lines.
func (r *Reader) cutList(text string) (cell, rest string, more bool, err error) {
	var start strings.Builder
	for !strings.Contains(text, "]") {
		start.WriteString(text + " ")
		text, err = r.readLine()
		if errors.Is(err, io.EOF) || start.Len() > limits.RowBytes {
			err = fault.Invalidf("has a [ that is never closed")
		}
		if err != nil {
			return "", "", false, err
		}
	}
	end := strings.IndexByte(text, ']')
	tail, rest, more := r.cut(text[end:])
	return start.String() + text[:end] + tail, rest, more, nil
}
