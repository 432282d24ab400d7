package codefile

import (
	"math"
	"regexp"
)

var totalLabel = regexp.MustCompile(`(?i)^(grand )?(totals?|sum):?$`)

// totals adds up the columns of a table of numbers, to know a spreadsheet's row of sums from a code.
type totals struct {
	sums []float64
	rows int
}

// isTotal reports whether a row is labelled as a total and holds the sums so far.
func (t *totals) isTotal(label string, values []float64) bool {
	return t.rows > 1 && totalLabel.MatchString(label) && t.equal(values)
}

func (t *totals) add(values []float64) {
	if t.sums == nil {
		t.sums = make([]float64, len(values))
	}
	for i, x := range values {
		t.sums[i] += x
	}
	t.rows++
}

// equal allows for a spreadsheet's rounding of what it shows.
func (t *totals) equal(values []float64) bool {
	const rounding = 0.01
	for i, x := range values {
		if math.Abs(x-t.sums[i]) > rounding*(1+math.Abs(x)) {
			return false
		}
	}
	return true
}
