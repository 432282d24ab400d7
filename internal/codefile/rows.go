package codefile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// dialect is how a file marks the ends of its cells and lines.
type dialect struct {
	separator rune
	lineEnd   byte // \n, which covers CRLF, or the lone \r of Excel's Macintosh format
}

// row is a line that says something. Its cells are trimmed, and the last is not empty.
type row struct {
	line  int
	cells []string
}

// rows yields the rows after the first skip lines, without empty ones and
// comments. A row's cells are good until the next. It goes on after an error.
func rows(text *bufio.Reader, d dialect, skip int) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for range skip {
			_, _ = text.ReadSlice(d.lineEnd) // these lines were seen in the buffer
		}
		source := &rowSource{text: text, lineEnd: d.lineEnd}
		table := csv.NewReader(source)
		table.Comma, table.FieldsPerRecord, table.ReuseRecord = d.separator, -1, true
		table.TrimLeadingSpace = d.separator != '\t' // it would swallow empty cells
		for {
			source.sinceRow = 0
			cells, err := table.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			next := row{}
			if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
				err = fault.Invalidf("line %d: %v", skip+syntax.StartLine, syntax.Err)
			} else if err == nil {
				line, _ := table.FieldPos(0)
				next = row{line: skip + line, cells: trimCells(cells)}
			}
			if (err != nil || !next.isSilent()) && !yield(next, err) {
				return
			}
		}
	}
}

func (r row) isSilent() bool {
	return len(r.cells) == 0 || len(r.cells) == 1 && r.cells[0][0] == '#'
}

func trimCells(cells []string) []string {
	end := 0
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			end = i + 1
		}
	}
	return cells[:end]
}

// rowSource feeds the CSV reader line feeds, and no row of unbounded length.
type rowSource struct {
	text     io.Reader
	lineEnd  byte
	sinceRow int
}

func (s *rowSource) Read(p []byte) (int, error) {
	if s.sinceRow > limits.LineBytes {
		return 0, fault.New(fault.TooLarge, "a line is longer than the limit of %d bytes, or a quote is never closed", limits.LineBytes)
	}
	n, err := s.text.Read(p)
	s.sinceRow += n
	if s.lineEnd != '\n' {
		copy(p, bytes.ReplaceAll(p[:n], []byte{s.lineEnd}, []byte{'\n'}))
	}
	return n, err
}
