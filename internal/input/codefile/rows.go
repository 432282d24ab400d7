package codefile

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// dialect is how a file marks the ends of its cells and lines.
type dialect struct {
	separator string
	lineEnd   byte // \n, which covers CRLF, or the lone \r of Excel's Macintosh format
}

// row is a line that is neither empty nor a comment. Its cells are trimmed, and the last is not empty.
type row struct {
	line  int
	cells []string
}

// rows yields the rows after the first skip lines, without empty ones and
// comments. A row's cells are good until the next. It goes on after an error.
func rows(r io.Reader, d dialect, skip int) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		s := splitter{dialect: d, text: bufio.NewReaderSize(r, limits.RowBytes)}
		for {
			line, err := s.readLine()
			if errors.Is(err, io.EOF) {
				return
			}
			next := row{line: s.line}
			if err == nil && s.line > skip && !strings.HasPrefix(line, "# ") {
				next.cells, err = s.split(line)
			}
			if err != nil {
				err = fault.At(err, "line %d", next.line)
			}
			if err == nil && len(next.cells) == 0 {
				continue
			}
			if !yield(next, err) {
				return
			}
		}
	}
}

var errLongRow = fault.New(fault.TooLarge,
	"is longer than the limit of %d bytes, or has a quote that is never closed", limits.RowBytes)

// splitter reads RFC 4180, and also what people type: a space after a closing
// quote, and a quote within a bare cell. encoding/csv refuses those or, with
// LazyQuotes, silently joins cells and swallows lines.
type splitter struct {
	dialect
	text  *bufio.Reader
	line  int
	cells []string
}

func (s *splitter) readLine() (string, error) {
	s.line++
	line, err := s.text.ReadSlice(s.lineEnd)
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return "", errLongRow
	case err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)):
		return "", err
	}
	return strings.TrimRight(string(line), "\r\n"), nil
}

func (s *splitter) split(rest string) (cells []string, err error) {
	if s.separator == " " {
		s.cells = slices.AppendSeq(s.cells[:0], strings.FieldsSeq(rest))
		return s.cells, nil
	}
	s.cells = s.cells[:0]
	filled := 0
	for more := true; more; {
		var cell string
		inside, quoted := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`)
		if quoted {
			cell, rest, more, err = s.cutQuoted(inside)
			if err != nil {
				return nil, err
			}
		} else {
			cell, rest, more = strings.Cut(rest, s.separator)
		}
		s.cells = append(s.cells, strings.TrimSpace(cell))
		if s.cells[len(s.cells)-1] != "" {
			filled = len(s.cells)
		}
	}
	return s.cells[:filled], nil
}

// cutQuoted is strings.Cut for a cell whose opening quote has been read. The
// cell may go on over more lines.
func (s *splitter) cutQuoted(inside string) (cell, rest string, more bool, err error) {
	var text strings.Builder
	for text.Len() <= limits.RowBytes {
		part, after, closed := strings.Cut(inside, `"`)
		text.WriteString(part)
		switch {
		case !closed:
			text.WriteByte('\n')
			inside, err = s.readLine()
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
			after, rest, more = strings.Cut(after, s.separator)
			if strings.TrimSpace(after) != "" {
				err = fault.Invalidf("has %.20q after a closing quote; a quote within quotes is written twice", after)
			}
			return text.String(), rest, more, err
		}
	}
	return "", "", false, errLongRow
}
