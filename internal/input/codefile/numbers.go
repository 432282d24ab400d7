package codefile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/table"
)

const (
	// leastNumbers is how many numbers in a row mark a table of numbers, since id,code has two cells.
	leastNumbers = 3
	// leastCountingHeader is the length from which a row of 0, 1, 2 and so on is surely pandas's header.
	leastCountingHeader = 8
)

// numberTop is the top of a table whose patterns are rows of numbers.
type numberTop struct {
	table.Dialect
	shape  pattern.Shape
	header table.Row // with no cells if there is none
	rows   []table.Row
}

func readNumberTop(sample []byte, shape pattern.Shape) numberTop {
	top := numberTop{Dialect: table.Sniff(sample), shape: shape}
	for row, err := range table.Top(sample, top.Dialect) {
		switch {
		case err != nil:
			return top
		case top.rows == nil && !top.isData(row.Cells) && !top.isBelowHeader(row.Cells):
			top.header = row
		case !slices.Equal(row.Cells, top.header.Cells):
			top.rows = append(top.rows, row)
		}
	}
	return top
}

// hasData reports whether this is a table of numbers at all.
func (t numberTop) hasData() bool {
	return slices.ContainsFunc(t.rows, func(row table.Row) bool { return t.isData(row.Cells) })
}

func (t numberTop) isData(cells []string) bool {
	least := leastNumbers
	if t.shape.Kind == pattern.Analogue {
		least = min(least, t.shape.Length)
	}
	if slices.ContainsFunc(cells, isID) {
		return false
	}
	count := numbersIn(cells)
	// A row as wide as a pattern is data if it has any number, so that a mistake in it is reported.
	isWide := len(cells) >= max(t.shape.Length, leastNumbers)
	return count >= least || isWide && (count > 0 || slices.ContainsFunc(cells, table.IsMissing))
}

// isBelowHeader reports whether a row with no numbers is data that lacks them, and no better header.
func (t numberTop) isBelowHeader(cells []string) bool {
	filled := func(cells []string) int {
		return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
	}
	names := filled(t.header.Cells)
	isHeader := names >= t.shape.Length || slices.ContainsFunc(t.header.Cells, isID)
	return isHeader && filled(cells) <= names && !slices.ContainsFunc(cells, isID)
}

// mostNumbers returns the most numbers that a row has, in its cells or in a list.
func (t numberTop) mostNumbers() (most int) {
	for _, row := range t.rows {
		most = max(most, numbersIn(row.Cells))
	}
	return most
}

func numbersIn(cells []string) int {
	if list := listColumn(cells); list >= 0 {
		return len(table.SplitList(cells[list]))
	}
	return table.CountNumbers(cells)
}

// listColumn returns the column in which the first row that has a list has it, or −1.
func (t numberTop) listColumn() int {
	for _, row := range t.rows {
		if list := listColumn(row.Cells); list >= 0 || table.CountNumbers(row.Cells) >= t.shape.Length {
			return list
		}
	}
	return -1
}

// listColumn returns the column whose cell lists more numbers than the row has in other cells, or −1.
func listColumn(cells []string) int {
	best := -1
	most := table.CountNumbers(cells)
	for column, cell := range cells {
		if !table.IsList(cell) {
			continue
		}
		if listed := table.CountNumbers(table.SplitList(cell)); listed > most {
			best = column
			most = listed
		}
	}
	return best
}

// settleHeader decides whether the first row of numbers is a header, and whether the row above it is a title.
func (t *numberTop) settleHeader() (inDoubt bool, err error) {
	first := t.rows[0]
	fromZero := table.CountsUp(first.Cells, 0)
	fromOne := table.CountsUp(first.Cells, 1)
	isAlone := len(t.rows) == 1
	hasIndex := first.Cells[0] == "" && (isAlone || t.profile(0).filled())
	isCounting := fromZero >= leastCountingHeader || hasIndex && max(fromZero, fromOne) == t.shape.Length
	mayBeCounting := !isCounting && !isAlone && fromZero == t.shape.Length
	switch {
	case len(t.header.Cells) >= len(first.Cells):
	case mayBeCounting && len(first.Cells) > fromZero && t.shape.Kind == pattern.Analogue:
		return false, errCountingRow(first.Line, 0)
	case isCounting || mayBeCounting:
		t.header = first
		t.rows = t.rows[1:]
		return mayBeCounting && t.shape.Kind == pattern.Analogue, nil
	case !isAlone && fromOne >= leastCountingHeader:
		return false, errCountingRow(first.Line, 1)
	case !isAlone && hasIndex && len(first.Cells) > t.shape.Length && table.CountNumbers(first.Cells) >= t.shape.Length:
		return false, fault.Invalidf("line %d: has nothing in column 1, so it could be a header or a pattern: "+
			"write id there if it is a header, and otherwise its id", first.Line)
	case t.header.Line == first.Line-1 && isShortRow(t.header.Cells, first.Cells):
		t.rows = slices.Insert(t.rows, 0, t.header)
		t.header = table.Row{}
	case len(t.header.Cells) == len(first.Cells)-1 && len(t.header.Cells) >= t.shape.Length && t.header.Cells[0] != "":
		t.header.Cells = slices.Insert(t.header.Cells, 0, "") // R's write.table leaves out the cell above the rows' names
	default:
		t.header = table.Row{}
	}
	return false, nil
}

// isShortRow reports whether what could be a title may as well be a row that lacks some or all of its numbers.
func isShortRow(cells, below []string) bool {
	isText := func(cell string) bool { return cell != "" && !table.IsNumber(cell) && !table.IsMissing(cell) }
	if len(cells) == 1 && isText(below[0]) && !table.IsList(below[0]) {
		return true // an id alone
	}
	return table.CountNumbers(cells) > 0 && !slices.ContainsFunc(cells[1:], isText)
}

func errCountingRow(line, from int) error {
	return fault.Invalidf("line %d: counts up from %d, so it could be a header or a pattern: "+
		"put a header of names, such as x0, x1 and x2, in its place or above it", line, from)
}

func (t numberTop) layout() (l layout, err error) {
	inDoubt, err := t.settleHeader()
	if err != nil {
		return l, err
	}
	if t.header.Cells == nil {
		return t.bareLayout(), nil
	}
	l, err = metadataLayout(t.Dialect, t.header)
	if err != nil {
		return l, fault.At(err, "line %d", t.header.Line)
	}
	l.headerInDoubt = inDoubt
	if list := t.listColumn(); list >= 0 {
		l.takeColumn(list, "values")
		return l, nil
	}
	l.numbers = t.columnsOfOneName(l.others)
	if l.numbers == nil {
		l.numbers, err = t.columnsOfNumbers(l.others)
		l.chosenByCells = true
	}
	sorted := slices.Sorted(slices.Values(l.numbers))
	l.others = slices.DeleteFunc(slices.Clone(l.others), func(column int) bool {
		_, isNumber := slices.BinarySearch(sorted, column)
		return isNumber
	})
	return l, err
}

// bareLayout is that of a table with no header, in which a cell before the pattern is its id.
func (t numberTop) bareLayout() layout {
	l := layout{Dialect: t.Dialect, skip: t.rows[0].Line - 1, code: -1, id: -1}
	first := 0 // columns left of this are the margin of a spreadsheet
	for !t.profile(first).filled() {
		first++
	}
	if list := t.listColumn(); list >= 0 {
		l.takeColumn(list, "values")
		if list > first {
			l.id = first
		}
		return l
	}
	end := 0
	for _, row := range t.rows {
		end = max(end, len(row.Cells))
	}
	// If the first row is as wide as a pattern, a wider one below is the mistake.
	if len(t.rows[0].Cells)-first == t.shape.Length && t.profile(first).holdsNumbers() {
		end = len(t.rows[0].Cells)
	}
	leading := t.profile(first)
	if leading.holdsText() || end-first == t.shape.Length+1 && !isFraction(t.rows[0].Cell(first)) {
		l.id = first
		l.idIsNumber = !leading.holdsText()
		first++
	}
	// Cells that are blank all the way down may be the pattern's first, and are then named as such.
	if l.id < 0 && end-first < t.shape.Length && end >= t.shape.Length {
		first = end - t.shape.Length
	}
	l.numbers = []int{}
	for column := first; column < end; column++ {
		l.numbers = append(l.numbers, column)
	}
	return l
}

func isFraction(cell string) bool { return strings.ContainsAny(cell, ".,") && table.IsNumber(cell) }

// columnsOfOneName returns columns such as x0, x1 and so on, if they are as many as the length.
func (t numberTop) columnsOfOneName(columns []int) []int {
	byStem := map[string][]int{}
	for _, column := range columns {
		stem := strings.TrimRight(t.header.Cells[column], "0123456789")
		byStem[stem] = append(byStem[stem], column)
	}
	for _, stem := range slices.Sorted(maps.Keys(byStem)) {
		if len(byStem[stem]) == t.shape.Length && t.shape.Length > 1 {
			// Their numbers give the order, since a sort by name puts x10 before x2.
			slices.SortFunc(byStem[stem], func(a, b int) int {
				first, second := t.header.Cells[a], t.header.Cells[b]
				return cmp.Or(len(first)-len(second), strings.Compare(first, second))
			})
			return byStem[stem]
		}
	}
	return nil
}

// columnsOfNumbers picks the pattern's columns by their cells. If they are too few, it adds
// those that may lack a number by mistake, so that the cell is named when its row is read.
func (t numberTop) columnsOfNumbers(columns []int) ([]int, error) {
	var numbers, notText []int
	for _, column := range columns {
		p := t.profile(column)
		if p.holdsNumbers() {
			numbers = append(numbers, column)
		}
		if !p.holdsText() {
			notText = append(notText, column)
		}
	}
	for _, choice := range [][]int{numbers, notText, columns} {
		if len(choice) == t.shape.Length {
			return choice, nil
		}
	}
	place := fmt.Sprintf("line %d:", t.header.Line)
	for _, column := range numbers {
		if line := t.profile(column).firstOther; line > 0 && len(numbers) > t.shape.Length {
			place = fmt.Sprintf("line %d has no number in column %d, and the table", line, column+1)
		}
	}
	return nil, fault.Invalidf("%s has %d numbers a row, but the network's length is %d; %s",
		place, len(numbers), t.shape.Length, columnAdvice)
}

const columnAdvice = "to set the pattern's columns apart from others, give them one name, such as x0, x1 and x2"

func (t numberTop) profile(column int) (p profile) {
	for _, row := range t.rows {
		p.add(row, column)
	}
	return p
}

// profile counts what the cells of a column hold.
type profile struct {
	numbers, texts, missing int
	withDigits              int // of the texts, such as $5 or 3 kg
	firstOther              int // the first line that has no number
}

func (p *profile) add(row table.Row, column int) {
	switch cell := row.Cell(column); {
	case table.IsNumber(cell):
		p.numbers++
		return
	case table.IsMissing(cell):
		p.missing++
	case cell != "":
		p.texts++
		if strings.ContainsAny(cell, "0123456789") {
			p.withDigits++
		}
	}
	p.firstOther = cmp.Or(p.firstOther, row.Line)
}

func (p profile) filled() bool { return p.numbers+p.texts+p.missing > 0 }

// holdsText allows for the odd number among names or notes.
func (p profile) holdsText() bool { return p.texts > p.numbers }

func (p profile) holdsNumbers() bool { return p.numbers > 0 && !p.holdsText() }
