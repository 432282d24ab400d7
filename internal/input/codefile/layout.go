package codefile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/table"
)

const headerAdvice = "a header names the code's column hex, bits, base64, integer, values or float32, " +
	"and the id's column id"

// layout says where a table keeps what. A column that it lacks is −1.
type layout struct {
	table.Dialect
	skip     int      // lines of title, above the first row that counts
	header   []string // nil if there is none
	spelling string   // empty if the codes have to show it
	isHash   bool     // the code's column is called hash
	code, id int
	// hasIndex says that the first column has no name, as when pandas or R adds the rows' numbers or names.
	hasIndex bool
	numbers  []int // the columns of a code that has one for each position
	others   []int // the columns that become metadata

	// These are guesses from the top of a table of numbers, which the rest must bear out.
	chosenByCells bool // the header does not set the pattern's columns apart
	headerInDoubt bool // the header is 0, 1, 2 and so on, which may be a pattern of whole numbers
	idIsNumber    bool // the id may be a number too many
}

// findLayout works from the top of a file. The spelling may be empty.
func findLayout(sample []byte, shape pattern.Shape, spelling string) (l layout, top []table.Row, err error) {
	var best reading
	for separator := range strings.SplitSeq(table.Separators, "") {
		r := reading{Dialect: table.Dialect{Separator: separator, LineEnd: table.LineEnd(sample)}, spelling: spelling}
		r.read(sample, shape.Length)
		if best.Separator == "" || r.score > best.score {
			best = r
		}
	}
	if !slices.ContainsFunc(best.header.Cells, namesSpelling) && (spelling == "" || spelling == "values") {
		// A column called hash holds the codes, unless the table also has about as many numbers as a pattern.
		numbers := readNumberTop(sample, shape)
		if numbers.hasData() && (best.header.Cells == nil || 2*numbers.mostNumbers() > shape.Length) {
			l, err := numbers.layout()
			return l, numbers.rows, err
		}
	}
	if best.header.Cells == nil {
		l = best.bareLayout()
	} else {
		l, err = headerLayout(best.Dialect, best.header)
	}
	l.spelling = cmp.Or(l.spelling, spelling)
	return l, nil, fault.At(err, "line %d", best.header.Line)
}

// bareLayout is that of a table with no header: code or id,code a line.
func (r reading) bareLayout() layout {
	l := layout{Dialect: r.Dialect, id: -1}
	if len(r.firstCode) > 0 {
		// Columns left of the first filled one are the margin of a spreadsheet.
		l.code = slices.IndexFunc(r.firstCode, func(cell string) bool { return cell != "" })
		if l.code+1 < len(r.firstCode) {
			l.id = l.code
			l.code++
		} else if l.code > 0 {
			l.id = l.code - 1
		}
	}
	return l
}

// reading is what the top of a file looks like in one dialect.
type reading struct {
	table.Dialect
	spelling  string // that the request names, if any
	header    table.Row
	firstCode []string // the first row that could hold a code
	score     int      // higher for a likelier dialect
}

func (r *reading) read(sample []byte, length int) {
	inData := false // After the first code no row is a header, or the codes above it would be skipped as a title.
	for next, err := range table.Top(sample, r.Dialect) {
		if err != nil {
			r.score--
			continue
		}
		isData := r.isData(next.Cells, length)
		inData = inData || isData
		switch {
		case !inData && isHeader(next.Cells): // the last one counts, since a title may say "hex" too
			r.header = next
		case !isData && !slices.ContainsFunc(next.Cells, resemblesCode):
			r.score--
		case r.firstCode == nil:
			r.firstCode = next.Cells
		}
	}
	r.score += 2 * table.TopRows * len(r.header.Cells)
}

// isData reports whether a row has a code where the header so far, or the lack of one, puts it.
func (r *reading) isData(cells []string, length int) bool {
	l := layout{code: len(cells) - 1}
	if r.header.Cells != nil {
		l, _ = headerLayout(r.Dialect, r.header) // a bad header is reported if no better one follows
	}
	if l.code < 0 || l.code >= len(cells) {
		return false
	}
	l.spelling = cmp.Or(l.spelling, r.spelling)
	if l.spelling == "values" || l.spelling == "float32" {
		cell := cells[l.code]
		return len(cell) >= length && !isHeader(cells) && (r.header.Cells != nil || !strings.ContainsAny(cell, table.Separators))
	}
	known := strings.ReplaceAll(cells[l.code], "?", "0") // a probe's unknown bits
	scratch := pattern.NewBits(length)
	return slices.ContainsFunc([]string{l.spelling, "hex", "bits"}, func(spelling string) bool {
		return parsers[spelling] != nil && parsers[spelling](scratch, length, known) == nil
	})
}

// codeLike matches a code, and what is left of one that a spreadsheet has damaged.
var codeLike = regexp.MustCompile(`(?i)\A(0x)?[0-9a-f][0-9a-f.+]*\z`)

// resemblesCode is true also of a code with a typing error, so that its row is read as
// the others are and the error is reported.
func resemblesCode(cell string) bool {
	strays := 0
	for _, c := range cell {
		if !unicode.Is(unicode.ASCII_Hex_Digit, c) {
			strays++
		}
	}
	hasTypo := strays > 0 && len(cell) > 2 && strays <= max(1, len(cell)/4) && !strings.ContainsAny(cell, table.Separators)
	return hasTypo || codeLike.MatchString(cell)
}

// codeColumns are the names that a code's column may have, in order of precedence. The
// first that a header has is the code, and the rest are metadata, but two of hex, bits
// and base64 are refused.
var codeColumns = []string{"hex", "bits", "base64", "code", "integer", "values", "float32", "hash"}

func isHeader(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		return slices.Contains(codeColumns, strings.ToLower(cell))
	})
}

func namesSpelling(cell string) bool {
	return isHeader([]string{cell}) && !strings.EqualFold(cell, "hash")
}

func isID(cell string) bool { return strings.EqualFold(cell, "id") }

// headerLayout returns the layout under a header that names the code's column.
func headerLayout(d table.Dialect, header table.Row) (layout, error) {
	l, err := metadataLayout(d, header)
	if err != nil {
		return l, err
	}
	for rank, spelling := range codeColumns {
		for _, column := range slices.Clone(l.others) {
			switch {
			case !strings.EqualFold(header.Cells[column], spelling):
			case l.code < 0:
				l.takeColumn(column, spelling)
			case rank < slices.Index(codeColumns, "code"):
				return l, fault.Invalidf("the header names both %s and %s, but a file has one column of codes",
					l.spelling, spelling)
			}
		}
	}
	return l, nil
}

// metadataLayout returns a header's layout with no code yet: every column but the id is metadata.
func metadataLayout(d table.Dialect, header table.Row) (layout, error) {
	l := layout{Dialect: d, skip: header.Line - 1, header: header.Cells, code: -1, id: -1}
	seen := map[string]bool{}
	for column, name := range header.Cells {
		switch {
		case name == "":
		case !utf8.ValidString(name):
			return l, errNotUTF8
		case seen[name] || isID(name) && l.id >= 0:
			return l, fault.Invalidf("the header names %.40q twice", name)
		case isID(name):
			l.id = column
		default:
			l.others = append(l.others, column)
		}
		seen[name] = true
	}
	l.hasIndex = header.Cells[0] == ""
	if l.hasIndex && l.id < 0 {
		l.id = 0
	}
	return l, nil
}

// takeColumn makes a column the code's. If it is only called code or hash, the spelling is
// guessed from its cells.
func (l *layout) takeColumn(column int, spelling string) {
	l.code = column
	l.isHash = spelling == "hash"
	l.others = slices.DeleteFunc(l.others, func(other int) bool { return other == column })
	if spelling != "code" && spelling != "hash" {
		l.spelling = spelling
	}
}
