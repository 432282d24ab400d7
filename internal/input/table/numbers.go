package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/engram/engram/internal/fault"
)

// Numbers reads the numbers of one file, whose decimal mark may be a point or a comma.
//
// A cell such as 2,500 does not show which. It is read by what other cells have shown.
// If none has yet, its mark is taken for the decimal one, and the file is refused
// unless a later cell bears that out.
type Numbers struct {
	dialect Dialect
	shown   marked // the first cell that could have only one decimal mark
	guessed marked // the first cell that was read before that
}

// marked is a cell and its decimal mark. The zero value stands for no cell.
type marked struct {
	mark         byte
	line, column int
	text         string
}

func (m marked) String() string {
	return fmt.Sprintf("%.40q in line %d, column %d", m.text, m.line, m.column+1)
}

// NewNumbers returns a reader of the numbers in a file of this dialect.
func NewNumbers(d Dialect) *Numbers { return &Numbers{dialect: d} }

// Learn notes the decimal mark of a cell that will be parsed later, so that it counts for the cells before it.
func (n *Numbers) Learn(row Row, column int) {
	if text := row.Cell(column); n.shown.mark == 0 && IsNumber(text) {
		if mark, sure := decimalMark(text); sure {
			n.shown = marked{mark, row.Line, column, text}
		}
	}
}

// Parse returns the finite number in a cell. Its fault names the column, and the caller adds the line.
func (n *Numbers) Parse(row Row, column int) (float64, error) {
	text := row.Cell(column)
	if n.shown.mark == '.' { // nearly every cell of nearly every file
		if value, err := strconv.ParseFloat(text, 64); err == nil && isFinite(value) {
			return value + 0, nil // adding 0 turns −0 into 0
		}
	}
	mark, sure := decimalMark(text)
	if !sure && n.shown.mark != 0 {
		mark = n.shown.mark
	}
	value, ok := parseNumber(text, mark)
	cell := marked{mark, row.Line, column, text}
	switch {
	case text == "":
		return 0, fault.Invalidf("has no number in column %d", column+1)
	case !ok:
		return 0, fault.Invalidf("has %.40q in column %d, which is not a finite number", text, column+1)
	case mark == 0 || mark == n.shown.mark:
		return value, nil
	case n.shown.mark != 0:
		return 0, errTwoMarks(cell, n.shown)
	case n.guessed.mark != 0 && n.guessed.mark != mark:
		return 0, errTwoMarks(cell, n.guessed)
	case sure:
		n.shown = cell
	case n.guessed.mark == 0:
		n.guessed = cell
	}
	return value, nil
}

const marksAdvice = "write every number with the same decimal mark, and without separators of thousands"

func errTwoMarks(cell, earlier marked) error {
	return fault.Invalidf("has %.40q in column %d, but also %v: %s", cell.text, cell.column+1, earlier, marksAdvice)
}

// SawFractions reports whether any number so far has had a decimal mark.
func (n *Numbers) SawFractions() bool { return n.shown.mark != 0 || n.guessed.mark != 0 }

// Finish refuses a file in which a cell is still ambiguous after the last row. A point is
// taken for the decimal mark, except between semicolons, which go with the decimal comma.
func (n *Numbers) Finish() error {
	if n.shown.mark != 0 || n.guessed.mark == 0 || n.guessed.mark == '.' && n.dialect.Separator != ";" {
		return nil
	}
	return fault.Invalidf("%v could be a fraction or thousands, and no other cell shows which: "+
		"write it with a fourth decimal place, or without the separator", n.guessed)
}

var grouped = regexp.MustCompile(`\A[-+]?[1-9]\d{0,2}([` + groupMarks + `]\d{3})+\z`)

// groupMarks separate thousands somewhere in the world.
const groupMarks = ".,' ’\u00a0\u202f"

// decimalMark returns the mark that a number seems to have, or 0. It is not sure of one that may separate thousands.
func decimalMark(text string) (mark byte, sure bool) {
	last := max(strings.LastIndexByte(text, '.'), strings.LastIndexByte(text, ','))
	switch {
	case last < 0:
		return 0, false
	case strings.IndexByte(text, text[last]) < last: // a mark that repeats separates thousands
		return '.' + ',' - text[last], true
	}
	whole := strings.TrimLeft(text[:last], "+-−")
	fraction := text[last+1:]
	mayBeThousands := len(fraction) == 3 && !strings.ContainsAny(fraction, "eE") &&
		1 <= len(whole) && len(whole) <= 3 && whole[0] != '0'
	return text[last], !mayBeThousands
}

func parseNumber(text string, mark byte) (value float64, ok bool) {
	if mark != ',' {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value + 0, isFinite(value)
		}
	}
	whole, fraction, found := strings.Cut(strings.ReplaceAll(text, "−", "-"), string(mark))
	if strings.ContainsAny(whole, groupMarks) {
		if !grouped.MatchString(whole) {
			return 0, false
		}
		whole = strings.Join(strings.FieldsFunc(whole, func(c rune) bool { return strings.ContainsRune(groupMarks, c) }), "")
	}
	if found {
		whole += "." + fraction
	}
	value, err := strconv.ParseFloat(whole, 64)
	return value + 0, err == nil && isFinite(value) && (mark != 0 || !found)
}

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

// IsNumber reports whether a cell holds a finite number, with either decimal mark.
func IsNumber(cell string) bool {
	if cell == "" || cell[0] > '9' && !strings.HasPrefix(cell, "−") { // which spares most text the parsing
		return false
	}
	mark, _ := decimalMark(cell)
	_, ok := parseNumber(cell, mark)
	return ok
}

// CountNumbers returns how many cells hold a finite number.
func CountNumbers(cells []string) (count int) {
	for _, cell := range cells {
		if IsNumber(cell) {
			count++
		}
	}
	return count
}

// CountsUp returns how many numbers some cells have if each is one more than the last, as
// in the header that pandas gives to columns without names. Otherwise it returns 0.
func CountsUp(cells []string, from int) (count int) {
	for _, cell := range cells {
		if cell == strconv.Itoa(from+count) {
			count++
		} else if IsNumber(cell) {
			return 0
		}
	}
	return count
}

var missingWords = []string{"na", "nan", "-nan", "n/a", "#n/a", "<na>", "null", "none", "?"}

// IsMissing reports whether a cell holds a word with which programs mark a missing number, such as NaN or NA.
func IsMissing(cell string) bool {
	return len(cell) <= len("null") &&
		slices.ContainsFunc(missingWords, func(word string) bool { return strings.EqualFold(cell, word) })
}

// IsList reports whether a cell starts as Python, numpy and PostgreSQL print a vector, such as [1, 2, 3].
func IsList(cell string) bool { return cell != "" && strings.IndexByte("[{(", cell[0]) >= 0 }

// SplitList returns the items of a list, with or without its brackets.
func SplitList(cell string) []string {
	return strings.FieldsFunc(strings.Trim(cell, "[]{}()"), func(c rune) bool {
		return c == ',' || c == ';' || unicode.IsSpace(c)
	})
}
