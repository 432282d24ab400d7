package filter

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// class is a term's first byte. A scalar has at most one term of each class.
type class byte

const (
	presence    class = 'e' // the key is there, whatever it holds
	instant     class = 'i' // a text that is a date or a time
	literal     class = 'l' // true, false or null
	numeric     class = 'n' // a number
	paddedText  class = 'p' // a text such as 007 or +.5, which is in ranges but equals no number
	numericText class = 's' // a text that is a number as JSON writes it
	textual     class = 't' // any text
)

// spell appends a scalar's text, which for a string is without quotes or escapes.
func spell(dst []byte, scalar jsontext.Value) []byte {
	if scalar.Kind() != '"' {
		return append(dst, scalar...)
	}
	if len(scalar) >= 2 && bytes.IndexByte(scalar, '\\') < 0 {
		return append(dst, scalar[1:len(scalar)-1]...)
	}
	dst, _ = jsontext.AppendUnquote(dst, scalar) // it was checked when it was read
	return dst
}

func isLiteral(text []byte) bool {
	return string(text) == "true" || string(text) == "false" || string(text) == "null"
}

// classOfText returns numericText or paddedText if a text is a decimal number, and otherwise textual.
func classOfText(text []byte) class {
	d, ok := parseDecimal(text)
	switch {
	case !ok:
		return textual
	case text[0] == '+' || len(d.whole) == 0 || len(d.whole) > 1 && d.whole[0] == '0' || d.barePoint:
		return paddedText
	}
	return numericText
}

// decimal is a number taken apart.
type decimal struct {
	negative        bool
	whole, fraction []byte
	barePoint       bool // a point with no digit after it
	exponent        int
}

func parseDecimal(text []byte) (d decimal, ok bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		d.negative = text[0] == '-'
		text = text[1:]
	}
	d.whole, text = cutDigits(text)
	if len(text) > 0 && text[0] == '.' {
		d.fraction, text = cutDigits(text[1:])
		d.barePoint = len(d.fraction) == 0
	}
	if len(d.whole)+len(d.fraction) == 0 {
		return d, false
	}
	if len(text) == 0 {
		return d, true
	}
	if text[0] != 'e' && text[0] != 'E' {
		return d, false
	}
	// An exponent past this range is taken at its edge.
	exponent, err := strconv.ParseInt(string(text[1:]), 10, 30)
	d.exponent = int(exponent)
	return d, err == nil || exponent != 0
}

func cutDigits(text []byte) (digits, rest []byte) {
	end := 0
	for end < len(text) && '0' <= text[end] && text[end] <= '9' {
		end++
	}
	return text[:end], text[end:]
}

// appendNumber appends bytes that sort as decimal numbers do, however many
// digits those have: the sign, the place of the first digit, and the digits.
func appendNumber(dst, text []byte) []byte {
	const (
		negative = '-'
		zero     = '0'
		positive = '1'
	)
	d, _ := parseDecimal(text)
	place := d.exponent
	d.whole = bytes.TrimLeft(d.whole, "0")
	if len(d.whole) > 0 {
		place += len(d.whole)
	} else {
		significant := bytes.TrimLeft(d.fraction, "0")
		place -= len(d.fraction) - len(significant)
		d.fraction = significant
	}
	if len(d.whole)+len(d.fraction) == 0 {
		return append(dst, zero)
	}
	start := len(dst)
	dst = append(dst, positive)
	dst = binary.BigEndian.AppendUint32(dst, uint32(int64(place)+1<<31))
	dst = append(dst, d.whole...)
	dst = append(dst, d.fraction...)
	dst = bytes.TrimRight(dst, "0") // some digit is not 0
	if d.negative {
		// Inverting the bytes reverses the numbers' order, provided that each ends in the least byte.
		dst = append(dst, 0)
		for i := start + 1; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
		dst[start] = negative
	}
	return dst
}
