package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/engram/engram/internal/fault"
)

// Layout says which columns of numbers to take from a table.
type Layout struct {
	Names    []string           // of the columns, in any letter case; none means all of them
	Defaults map[string]float64 // for those of the Names that may be absent or blank
	Width    int                // of a table whose columns are taken without their names; 0 allows none
}

// counters are the names of a column that only numbers or times the rows. pandas and R leave it blank.
var counters = []string{"", "t", "time", "timestamp"}

// Scan passes each row's numbers to use as it arrives, in a slice that is reused. It passes over
// a title, a row of units and repeats of the header. A fault, from use too, names the line.
func Scan(text *bufio.Reader, layout Layout, use func(values []float64) error) error {
	r := NewReader(text, sniffArrived(text, min(2, cmp.Or(layout.Width, 2))))
	s := scanner{Layout: layout, numbers: NewNumbers(r.Dialect)}
	for {
		row, err := r.Read()
		switch {
		case errors.Is(err, io.EOF) && s.columns == nil && len(s.Names) > 0:
			return s.errNoColumn()
		case errors.Is(err, io.EOF) && s.columns == nil:
			return fault.Invalidf("the table holds no row of numbers")
		case errors.Is(err, io.EOF):
			return s.numbers.Finish()
		case err != nil:
			return err
		}
		if err := s.take(row, use); err != nil {
			return fault.At(err, "line %d", row.Line)
		}
	}
}

// sniffArrived returns the dialect of the whole lines that have arrived. It waits
// for a row with so many numbers, since a title or a comment does not show the dialect.
func sniffArrived(text *bufio.Reader, numbers int) Dialect {
	for seen := 0; ; {
		_, err := text.Peek(seen + 1) // The next read meets the same error.
		sample, _ := text.Peek(text.Buffered())
		if err != nil {
			return Sniff(sample)
		}
		if end := bytes.LastIndexAny(sample, "\r\n") + 1; end > seen {
			d := Sniff(sample[:end])
			for row := range Top(sample[:end], d) {
				if CountNumbers(row.Cells) >= numbers {
					return d
				}
			}
		}
		seen = len(sample)
	}
}

type scanner struct {
	Layout
	numbers *Numbers
	header  []string  // or, until the columns are found, the widest row above them
	above   int       // rows that have been read in search of the columns
	columns []int     // that are taken, with -1 for one that is absent; nil until they are found
	width   int       // the most cells that a row may have
	values  []float64 // nil before the first row of numbers
}

func (s *scanner) take(row Row, use func([]float64) error) error {
	if s.columns == nil {
		if isData, err := s.findColumns(row); !isData || err != nil {
			return err
		}
	}
	isUnits := s.values == nil && countValues(row) == 0
	if isUnits || slices.Equal(row.Cells, s.header) && !isNumbering(s.header) {
		return nil
	}
	if len(row.Cells) > s.width {
		return fault.Invalidf("has %d cells, but the table has %d columns", len(row.Cells), s.width)
	}
	s.values = s.values[:0]
	for i, column := range s.columns {
		value, err := s.number(row, i, column)
		if err != nil {
			return err
		}
		s.values = append(s.values, value)
	}
	return use(s.values)
}

func (s *scanner) number(row Row, i, column int) (float64, error) {
	if column < 0 || row.Cell(column) == "" && len(s.Names) > 0 {
		if value, optional := s.Defaults[s.Names[i]]; optional {
			return value, nil
		}
	}
	return s.numbers.Parse(row, column)
}

// findColumns takes a row from the top of the table, and reports whether it is the first of the data.
func (s *scanner) findColumns(row Row) (isData bool, err error) {
	if len(s.Names) > 0 && s.lacks(row.Cells) == "" {
		s.header = slices.Clone(row.Cells)
		return false, s.findNames()
	}
	s.above++
	isTitle := 2*countValues(row) <= len(row.Cells) && countValues(row) < max(s.Width, 2)
	if s.above <= TopRows && (isTitle || isNumbering(row.Cells) && s.header == nil) {
		if len(row.Cells) > len(s.header) {
			s.header = slices.Clone(row.Cells)
		}
		return false, nil
	}
	s.width = max(len(row.Cells), len(s.header))
	hasHeader := len(s.header) == s.width
	for column := range s.width {
		isCounter := hasHeader && s.width > s.Width && slices.Contains(counters, strings.ToLower(s.header[column]))
		if !isCounter {
			s.columns = append(s.columns, column)
		}
	}
	switch {
	case len(s.Names) > 0 && (hasHeader && !isNumbering(s.header) || len(s.columns) != s.Width):
		return false, s.errNoColumn()
	case len(s.columns) != s.Width:
		return false, fault.Invalidf("has %d columns, but the recogniser has %d channels; "+
			"its setting columns chooses among those of a header", s.width, s.Width)
	}
	return true, nil
}

// countValues returns how many cells hold a number, or the word for a missing one.
func countValues(row Row) (count int) {
	for _, cell := range row.Cells {
		if IsNumber(cell) || IsMissing(cell) {
			count++
		}
	}
	return count
}

// findNames finds the columns in a header that has them.
func (s *scanner) findNames() error {
	s.width = len(s.header)
	for _, name := range s.Names {
		column := indexOf(s.header, name)
		if column >= 0 && slices.Contains(s.header[column+1:], s.header[column]) {
			return fault.Invalidf("has two columns named %q", name)
		}
		s.columns = append(s.columns, column)
	}
	return nil
}

// indexOf finds a name among some cells. Letter case matters only where it tells two of them apart.
func indexOf(cells []string, name string) int {
	if i := slices.Index(cells, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
}

// lacks returns the first name that must be among some cells and is not, or "".
func (s *scanner) lacks(cells []string) string {
	for _, name := range s.Names {
		if _, optional := s.Defaults[name]; !optional && indexOf(cells, name) < 0 {
			return name
		}
	}
	return ""
}

func (s *scanner) errNoColumn() error {
	if s.header == nil {
		return fault.Invalidf("the table needs a header that names the column %q", s.lacks(nil))
	}
	return fault.Invalidf("the header has no column %q; it has %.300q", s.lacks(s.header), strings.Join(s.header, ","))
}

// isNumbering reports whether cells are the header that pandas gives to columns without names: 0, 1, 2 and so on.
func isNumbering(cells []string) bool {
	count := CountsUp(cells, 0)
	return count > 1 && (count == len(cells) || count == len(cells)-1 && cells[0] == "")
}
