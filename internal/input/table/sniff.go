package table

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
)

// Separators are those that a table may have besides white space, the likeliest first.
const Separators = ",;\t|"

// TopRows is the most rows that [Top] yields.
const TopRows = 32

// Top yields the first rows of a sample, which are the caller's to keep. It goes on after an error.
func Top(sample []byte, d Dialect) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		r := NewReader(bytes.NewReader(sample), d)
		for range TopRows {
			row, err := r.Read()
			row.Cells = slices.Clone(row.Cells)
			if errors.Is(err, io.EOF) || !yield(row, err) {
				return
			}
		}
	}
}

// LineEnd returns what ends the lines of a file that starts with sample.
func LineEnd(sample []byte) byte {
	if bytes.IndexByte(sample, '\n') < 0 && bytes.IndexByte(sample, '\r') >= 0 {
		return '\r'
	}
	return '\n'
}

// Sniff returns the dialect of a table of numbers: the one in which a sample has the most of
// them. The sample is the top of a file, or a stream's first line with its line end.
func Sniff(sample []byte) Dialect {
	var best tally
	lineEnd := LineEnd(sample)
	for separator := range strings.SplitSeq(Separators+" ", "") {
		if separator != "," && !bytes.Contains(sample, []byte(separator)) {
			continue
		}
		t := tallyOf(sample, Dialect{Separator: separator, LineEnd: lineEnd})
		if best.Separator == "" || t.beats(best) {
			best = t
		}
	}
	return best.Dialect
}

// tally counts the cells at the top of a file, in one dialect.
type tally struct {
	Dialect
	numbers, others int
}

func tallyOf(sample []byte, d Dialect) tally {
	const enough = 1024 // cells, which keeps a wide table quick
	t := tally{Dialect: d}
	for row := range Top(sample, d) {
		for _, cell := range row.Cells {
			items := []string{cell}
			if IsList(cell) {
				items = SplitList(cell)
			}
			numbers := CountNumbers(items)
			t.numbers += numbers
			t.others += len(items) - numbers
		}
		if t.numbers > enough {
			break
		}
	}
	return t
}

func (t tally) beats(other tally) bool {
	if t.numbers == 0 && other.numbers == 0 {
		// This is a header alone. Its names may hold spaces, so those separate only if nothing else does.
		return t.others > other.others && (t.Separator != " " || other.others == 1)
	}
	return cmp.Or(t.numbers-other.numbers, other.others-t.others) > 0
}
