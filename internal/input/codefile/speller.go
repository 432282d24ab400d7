package codefile

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

// parsers has the spellings of bits that a header may name.
var parsers = map[string]func(dst pattern.Bits, length int, text string) error{
	"hex":     pattern.ParseHex,
	"bits":    pattern.ParseBits,
	"base64":  pattern.ParseBase64,
	"integer": pattern.ParseInteger,
}

// speller reads a file's codes in one spelling: the one that the header
// names, or else the one that the first code shows.
type speller struct {
	length int
	named  string
	isHash bool // the column is called hash, which databases and pandas fill with integers

	spelling      string // empty until there has been a code
	padded        bool   // the first code has as many digits as bits would have
	beyondBits    bool   // some code has had more than 0s and 1s
	beyondDecimal bool   // some code has had more than digits
}

func (s *speller) parse(dst pattern.Bits, text string) error {
	binary := !strings.ContainsFunc(text, func(c rune) bool { return c != '0' && c != '1' })
	couldBeBits := binary && len(text) == s.length
	if s.spelling == "" {
		if s.isHash && s.named == "" && !binary && s.isOnlyDecimal(dst, text) {
			s.named = "integer"
		}
		shown := "hex"
		if couldBeBits {
			shown = "bits"
		}
		s.spelling = cmp.Or(s.named, shown)
		s.padded = len(text) == s.length
	}
	s.beyondBits = s.beyondBits || !binary
	s.beyondDecimal = s.beyondDecimal || strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
	err := parsers[s.spelling](dst, s.length, text)
	switch {
	case s.named != "": // nothing was guessed, so nothing needs explaining
	case err != nil && !s.beyondBits:
		return s.errAmbiguous()
	case err != nil && s.spelling == "bits":
		return fault.Invalidf("%v (the first code is in bits, and a file has one spelling throughout)", err)
	case couldBeBits && !s.padded:
		return fault.Invalidf("is in bits, but the first code is not, and a file has one spelling throughout; " +
			"a header, hex or bits, says which")
	}
	return err
}

// isOnlyDecimal reports whether a code fits the length in decimal, and has too many digits or a sign for hex.
func (s *speller) isOnlyDecimal(scratch pattern.Bits, text string) bool {
	return 4*len(text) > s.length &&
		pattern.ParseHex(scratch, s.length, text) != nil && pattern.ParseInteger(scratch, s.length, text) == nil
}

// finish refuses a file whose spelling was guessed and is still ambiguous after its last code.
func (s *speller) finish() error {
	switch {
	case s.named != "" || s.spelling != "hex":
	case !s.beyondBits:
		return s.errAmbiguous()
	case !s.beyondDecimal:
		return fault.Invalidf("the codes hold only the digits 0 to 9, so they could be hex or decimal: " +
			"add a header that says hex or integer")
	}
	return nil
}

func (s *speller) errAmbiguous() error {
	return fault.Invalidf("the codes hold only 0s and 1s, but not all have %d digits, so they could be hex, "+
		"or bits that lost their leading zeros: add a header that says hex or bits", s.length)
}

var (
	scientific  = regexp.MustCompile(`(?i)\A\d+([.,]\d+e[+-]?|e[+-])\d+\z`)
	wholeNumber = regexp.MustCompile(`\A[1-9]\d*\z`)
)

// explainCell says why a cell is no code, and what is likely to have happened to it.
func explainCell(cell string, err error) error {
	const remedy = "format the column as text, and fill it again from the source"
	switch {
	case scientific.MatchString(cell):
		return fault.Invalidf(
			"a spreadsheet has turned the code into %.40s (scientific notation), and digits are lost: %s", cell, remedy)
	case wholeNumber.MatchString(cell):
		return fault.Invalidf("code %.40q: %v; if a spreadsheet dropped leading zeros, %s", cell, err, remedy)
	case !codeLike.MatchString(cell):
		return fault.Invalidf("code %.40q: %v; cells are separated by commas, semicolons or tabs, and %s",
			cell, err, headerAdvice)
	}
	return fault.Invalidf("code %.40q: %v", cell, err)
}
