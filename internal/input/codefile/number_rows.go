package codefile

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/table"
)

// numberRows reads the patterns of a table of numbers. Its layout was chosen from the
// table's top, so it also checks that the whole file bears that choice out.
type numberRows struct {
	*layout
	allowUnknown bool
	cells        *table.Numbers
	values       []float64
	profiles     []profile // of layout.others
	totals       totals
}

func newNumberRows(l *layout, top []table.Row, allowUnknown bool) *numberRows {
	n := &numberRows{layout: l, allowUnknown: allowUnknown, cells: table.NewNumbers(l.Dialect)}
	for _, row := range top {
		for _, column := range l.numbers {
			n.cells.Learn(row, column)
		}
	}
	if l.chosenByCells {
		n.profiles = make([]profile, len(l.others))
	}
	return n
}

// read returns a row's numbers, which are good until the next, or nil for a spreadsheet's row of sums.
func (n *numberRows) read(row table.Row, id string) ([]float64, error) {
	if n.idIsNumber && isFraction(id) {
		return nil, fault.Invalidf("has %d numbers, but the network's length is %d, and %.40q in column %d is no id",
			len(n.numbers)+1, len(n.numbers), id, n.id+1)
	}
	n.values = n.values[:0]
	for _, column := range n.numbers {
		if err := n.add(row, column); err != nil {
			return nil, n.explain(row, err)
		}
	}
	if n.totals.isTotal(id, n.values) {
		return nil, nil
	}
	n.totals.add(n.values)
	for i := range n.profiles {
		n.profiles[i].add(row, n.others[i])
	}
	return n.values, nil
}

// explain adds the likely cause to the error of a first row that has only an id.
func (n *numberRows) explain(row table.Row, err error) error {
	if n.header == nil && row.Line == n.skip+1 && len(row.Cells) == 1 {
		return fault.Invalidf("%v; if it is a title, put a header or an empty line below it", err)
	}
	return err
}

// readList returns the numbers that one cell lists.
func (n *numberRows) readList(row table.Row) ([]float64, error) {
	list := table.Row{Line: row.Line, Cells: table.SplitList(row.Cell(n.code))}
	n.values = n.values[:0]
	for item := range list.Cells {
		if err := n.add(list, item); err != nil {
			return nil, fault.Invalidf("has %.40q in its list, which is not a finite number", list.Cells[item])
		}
	}
	return n.values, nil
}

func (n *numberRows) add(row table.Row, column int) error {
	value, err := n.cells.Parse(row, column)
	if err != nil && n.allowUnknown && table.IsMissing(row.Cell(column)) {
		value, err = math.NaN(), nil
	}
	n.values = append(n.values, value)
	return err
}

// finish refuses a file that its top has misled us about, or that is still ambiguous at its end.
func (n *numberRows) finish() error {
	if n.headerInDoubt && !n.cells.SawFractions() {
		return errCountingRow(n.skip+1, 0)
	}
	for i, p := range n.profiles {
		column := n.others[i]
		// A column with nothing in it is taken for an unused note only if it comes after the pattern.
		isGap := p.numbers+p.texts == 0 && (p.missing > 0 || column < slices.Max(n.numbers))
		hasUnits := p.texts > 0 && p.withDigits == p.texts && slices.Min(n.numbers) < column && column < slices.Max(n.numbers)
		if p.holdsNumbers() || isGap || hasUnits {
			return fault.Invalidf("line %d: has no number in column %d (%.40q), which may or may not be part of the pattern; %s",
				p.firstOther, column+1, n.header[column], columnAdvice)
		}
	}
	return n.cells.Finish()
}
