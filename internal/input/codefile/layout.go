package codefile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

// sampleRows is how many rows at the top of a file its layout is worked out from.
const sampleRows = 32

// separators are those that a table may have, the likeliest first.
const separators = ",;\t|"

const headerAdvice = "a header names the code's column hex, bits, base64, integer, values or float32, " +
	"and the id's column id"

// layout says where a table keeps what. A column that it lacks is −1.
type layout struct {
	dialect
	skip     int      // lines of title, above the first row that counts
	header   []string // nil if there is none
	spelling string   // empty if the codes have to show it
	code, id int
	// rowNumber is an unnamed first column, such as pandas and R add.
	rowNumber int
	numbers   []int // the columns of a code that has one for each position
	others    []int // the columns that become metadata
}

func findLayout(sample []byte, shape pattern.Shape) (layout, error) {
	d := dialect{lineEnd: '\n'}
	if !bytes.ContainsRune(sample, '\n') {
		d.lineEnd = '\r'
	}
	var best reading
	for separator := range strings.SplitSeq(separators, "") {
		d.separator = separator
		r := readSample(sample, d, shape.Length)
		if best.separator == "" || r.score > best.score {
			best = r
		}
	}
	if best.header.cells != nil {
		l, err := headerLayout(best.dialect, best.header)
		return l, fault.At(err, "line %d", best.header.line)
	}
	if l, found, err := findNumberLayout(sample, d.lineEnd, shape); found {
		return l, err
	}
	l := layout{dialect: best.dialect, id: -1, rowNumber: -1}
	if separatorLine.Match(sample) {
		l.skip = 1
	}
	if len(best.firstCode) > 0 {
		// Columns left of the first filled one are the margin of a spreadsheet.
		l.code = slices.IndexFunc(best.firstCode, func(cell string) bool { return cell != "" })
		if l.code+1 < len(best.firstCode) {
			l.id = l.code
			l.code++
		} else if l.code > 0 {
			l.id = l.code - 1
		}
	}
	return l, nil
}

// separatorLine is how Excel is told a file's separator.
var separatorLine = regexp.MustCompile(`(?i)\A"?sep=.`)

// reading is what the top of a file looks like in one dialect.
type reading struct {
	dialect
	header    row
	firstCode []string // the first row that could hold a code
	score     int      // higher for a likelier dialect
}

func readSample(sample []byte, d dialect, length int) reading {
	r := reading{dialect: d}
	seen := 0
	inData := false // After the first code no row is a header, or the codes above it would be skipped as a title.
	for next, err := range rows(bytes.NewReader(sample), d, 0) {
		seen++
		if seen > sampleRows {
			break
		}
		if err != nil {
			r.score--
			continue
		}
		inData = inData || r.isData(next.cells, length)
		switch {
		case !inData && isHeader(next.cells): // the last one counts, since a title may say "hex" too
			r.header = row{next.line, slices.Clone(next.cells)}
		case !slices.ContainsFunc(next.cells, resemblesCode):
			r.score--
		case r.firstCode == nil:
			r.firstCode = slices.Clone(next.cells)
		}
	}
	r.score += 2 * sampleRows * len(r.header.cells)
	return r
}

// isData reports whether a row has a code where the header so far, or the lack of one, puts it.
func (r *reading) isData(cells []string, length int) bool {
	l := layout{code: len(cells) - 1}
	if r.header.cells != nil {
		l, _ = headerLayout(r.dialect, r.header) // a bad header is reported if no better one follows
	}
	if l.code < 0 || l.code >= len(cells) {
		return false
	}
	if l.spelling == "values" || l.spelling == "float32" {
		return len(cells[l.code]) >= length
	}
	scratch := pattern.NewBits(length)
	return slices.ContainsFunc([]string{l.spelling, "hex", "bits"}, func(spelling string) bool {
		return parsers[spelling] != nil && parsers[spelling](scratch, length, cells[l.code]) == nil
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
	hasTypo := strays > 0 && len(cell) > 2 && strays <= max(1, len(cell)/4) && !strings.ContainsAny(cell, separators)
	return hasTypo || codeLike.MatchString(cell)
}

// codeColumns are the names that a code's column may have, in order of precedence. The
// first that a header has is the code, and the rest are metadata, but two of hex, bits
// and base64 are refused.
var codeColumns = []string{"hex", "bits", "base64", "code", "integer", "values", "float32"}

func isHeader(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		return slices.Contains(codeColumns, strings.ToLower(cell))
	})
}

// headerLayout returns the layout under a header that names the code's column.
func headerLayout(d dialect, header row) (layout, error) {
	l, err := metadataLayout(d, header)
	if err != nil {
		return l, err
	}
	for rank, spelling := range codeColumns {
		for _, column := range slices.Clone(l.others) {
			switch {
			case !strings.EqualFold(header.cells[column], spelling):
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
func metadataLayout(d dialect, header row) (layout, error) {
	l := layout{dialect: d, skip: header.line - 1, header: header.cells, code: -1, id: -1, rowNumber: -1}
	seen := map[string]bool{}
	for column, name := range header.cells {
		isID := strings.EqualFold(name, "id")
		switch {
		case name == "":
		case !utf8.ValidString(name):
			return l, errNotUTF8
		case seen[name] || isID && l.id >= 0:
			return l, fault.Invalidf("the header names %.40q twice", name)
		case isID:
			l.id = column
		default:
			l.others = append(l.others, column)
		}
		seen[name] = true
	}
	if header.cells[0] == "" && l.id >= 0 {
		l.rowNumber = 0
	}
	return l, nil
}

// takeColumn makes a column the code's. If it is only called code, the spelling is
// guessed from its cells.
func (l *layout) takeColumn(column int, spelling string) {
	l.code = column
	l.others = slices.DeleteFunc(l.others, func(other int) bool { return other == column })
	if spelling != "code" {
		l.spelling = spelling
	}
}
