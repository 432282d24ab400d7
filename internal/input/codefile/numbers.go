package codefile

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

const (
	// leastNumbers is how many numbers in a row mark a table of numbers, since id,code has two cells.
	leastNumbers = 3
	// leastCountingHeader is the length from which a row of 0, 1, 2 and so on is taken for pandas's header.
	leastCountingHeader = 8
)

// typedMarks turns a decimal comma and a typographic minus into what strconv reads.
var typedMarks = strings.NewReplacer(",", ".", "−", "-")

// parseNumber reads a cell, whose decimal mark may be a comma.
func parseNumber(cell string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		value, err = strconv.ParseFloat(typedMarks.Replace(cell), 64)
	}
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func isNumber(cell string) bool {
	_, ok := parseNumber(cell)
	return ok
}

// splitList takes apart a cell such as [1, 2, 3], as Python, numpy and PostgreSQL print a vector.
func splitList(cell string) []string {
	return strings.FieldsFunc(strings.Trim(cell, "[]{}()"), func(c rune) bool {
		return c == ',' || c == ';' || unicode.IsSpace(c)
	})
}

// numbersIn counts the numbers in a row's cells, or in the one that is a list if that has more.
func numbersIn(cells []string) (count, listColumn int) {
	listColumn = -1
	count = countNumbers(cells)
	for column, cell := range cells {
		if strings.IndexAny(cell, "[{(") != 0 {
			continue
		}
		if listed := countNumbers(splitList(cell)); listed > count {
			count = listed
			listColumn = column
		}
	}
	return count, listColumn
}

func countNumbers(cells []string) (count int) {
	for _, cell := range cells {
		if isNumber(cell) {
			count++
		}
	}
	return count
}

// numberReading is the top of a table of numbers, in one dialect.
type numberReading struct {
	dialect
	header, first     row // the header has no cells if there is none
	count, listColumn int
}

// findNumberLayout returns the layout of a table whose codes are rows of
// numbers, if the sample is of one.
func findNumberLayout(sample []byte, lineEnd byte, shape pattern.Shape) (l layout, found bool, err error) {
	least := leastNumbers
	if shape.Kind == pattern.Analogue {
		least = min(least, shape.Length)
	}
	var best numberReading
	for separator := range strings.SplitSeq(separators+" ", "") {
		r := readNumberSample(sample, dialect{separator: separator, lineEnd: lineEnd}, shape.Length, least)
		if r.fitsBetter(best, shape.Length) {
			best = r
		}
	}
	if best.count == 0 {
		return l, false, nil
	}
	l, err = best.layout(shape.Length)
	return l, true, fault.At(err, "line %d", best.first.line)
}

// fitsBetter prefers a reading that has enough numbers, and then the earlier.
func (r numberReading) fitsBetter(other numberReading, length int) bool {
	return other.count < length && r.count > other.count
}

func readNumberSample(sample []byte, d dialect, length, least int) numberReading {
	r := numberReading{dialect: d}
	seen := 0
	for next, err := range rows(bytes.NewReader(sample), d, 0) {
		seen++
		if seen > sampleRows || err != nil {
			break
		}
		next.cells = slices.Clone(next.cells)
		count, listColumn := numbersIn(next.cells)
		// A row as wide as a code is data if it has any number, so that a typing error in it is reported.
		isData := count >= least || count > 0 && len(next.cells) >= max(length, leastNumbers)
		if !isData || isNumericHeader(next.cells, length) {
			r.header = next
			continue
		}
		if len(r.header.cells) < len(next.cells) {
			r.header.cells = nil // it is a title
		}
		r.first = next
		r.count = count
		r.listColumn = listColumn
		break
	}
	return r
}

// isNumericHeader reports whether a row's numbers are the names of columns: it
// also names an id, or they count 0, 1, 2 and so on.
func isNumericHeader(cells []string, length int) bool {
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(cell, "id") }) {
		return true
	}
	next := 0
	for _, cell := range cells {
		if cell == strconv.Itoa(next) {
			next++
		} else if isNumber(cell) {
			return false
		}
	}
	return next >= leastCountingHeader || next == length && cells[0] == ""
}

func (r numberReading) layout(length int) (layout, error) {
	l, columns, err := r.splitColumns(length)
	if err != nil {
		return l, err
	}
	if r.listColumn >= 0 {
		l.takeColumn(r.listColumn, "values")
		return l, nil
	}
	l.numbers = r.numberColumns(columns, length)
	l.code = -1
	sorted := slices.Sorted(slices.Values(l.numbers))
	l.others = slices.DeleteFunc(slices.Clone(l.others), func(column int) bool {
		_, isNumber := slices.BinarySearch(sorted, column)
		return isNumber
	})
	return l, nil
}

// splitColumns finds the id's column, and returns the columns that may belong to the code.
func (r numberReading) splitColumns(length int) (l layout, columns []int, err error) {
	if r.header.cells != nil {
		l, err = metadataLayout(r.dialect, r.header)
		if r.header.cells[0] == "" && l.id < 0 && r.first.cells[0] != "" {
			l.id = 0 // the index that pandas and R write
		}
		return l, l.others, err
	}
	l = layout{dialect: r.dialect, skip: r.first.line - 1, id: -1, rowNumber: -1}
	for column, cell := range r.first.cells {
		if cell != "" || columns != nil {
			columns = append(columns, column)
		}
	}
	// As in id,code, a cell before the code is its id.
	first := r.first.cells[columns[0]]
	isSpare := len(columns) == length+1 && !strings.Contains(first, ".")
	isText := !isNumber(first) && columns[0] != r.listColumn
	if isSpare || isText || r.listColumn > columns[0] {
		l.id = columns[0]
		columns = columns[1:]
	}
	return l, columns, nil
}

// numberColumns picks the code's columns: those of one name, such as x0, x1
// and so on, if they are as many as the length, and otherwise all with numbers.
func (r numberReading) numberColumns(columns []int, length int) []int {
	if r.header.cells == nil {
		return columns
	}
	numbers := []int{}
	byStem := map[string][]int{}
	for _, column := range columns {
		stem := strings.TrimRight(r.header.cells[column], "0123456789")
		byStem[stem] = append(byStem[stem], column)
		if column < len(r.first.cells) && isNumber(r.first.cells[column]) {
			numbers = append(numbers, column)
		}
	}
	for _, stem := range slices.Sorted(maps.Keys(byStem)) {
		if len(byStem[stem]) == length && length > 1 {
			// Their numbers give the order, since a sort by name puts x10 before x2.
			slices.SortFunc(byStem[stem], func(a, b int) int {
				first, second := r.header.cells[a], r.header.cells[b]
				return cmp.Or(len(first)-len(second), strings.Compare(first, second))
			})
			return byStem[stem]
		}
	}
	return numbers
}

// parseNumbers appends the numbers in some cells. Those that a row lacks at its end are empty.
func parseNumbers(dst []float64, cells []string, columns []int) ([]float64, error) {
	for _, column := range columns {
		if column >= len(cells) || cells[column] == "" {
			return nil, fault.Invalidf("has no number in column %d", column+1)
		}
		value, ok := parseNumber(cells[column])
		if !ok {
			return nil, fault.Invalidf("has %.40q in column %d, which is not a finite number", cells[column], column+1)
		}
		dst = append(dst, value)
	}
	return dst, nil
}

// parseList appends the numbers of a cell that lists them.
func parseList(dst []float64, cell string) ([]float64, error) {
	for _, item := range splitList(cell) {
		value, ok := parseNumber(item)
		if !ok {
			return nil, fault.Invalidf("has %.40q in its list, which is not a finite number", item)
		}
		dst = append(dst, value)
	}
	return dst, nil
}
