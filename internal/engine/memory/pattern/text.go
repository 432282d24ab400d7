package pattern

import (
	"encoding/base64"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/engram/engram/internal/fault"
)

const hexDigits = "0123456789abcdef"

// ParseHex reads text into dst as a number of length bits, the most
// significant of which is position 0.
func ParseHex(dst Bits, length int, text string) error {
	digits, prefixed := cutHexPrefix(text)
	clear(dst)
	overflow := uint64(0)
	for end, word := len(digits), len(dst)-1; end > 0; end, word = end-16, word-1 {
		value, ok := hexWord(digits[max(0, end-16):end])
		switch {
		case !ok:
			at := len(text) - len(strings.TrimLeft(digits, hexDigits+"ABCDEF"))
			return strayCharacter(text, at, "a hex digit"+decimalAdvice(text))
		case word >= 0:
			dst[word] = value
		default:
			overflow |= value
		}
	}
	padding := len(dst)*64 - length
	need := (length + 3) / 4
	switch {
	case digits == "" || len(digits) < need && !prefixed:
		return fault.Invalidf("has %d hex digits, but a length of %d takes %d "+
			"(start with 0x if leading zeros are left out)", len(digits), length, need)
	case overflow != 0 || bits.LeadingZeros64(dst[0]) < padding:
		return fault.Invalidf("has %d hex digits, and their number does not fit in a length of %d bits%s",
			len(digits), length, decimalAdvice(text))
	}
	dst.shiftLeft(padding)
	return nil
}

func decimalAdvice(text string) string {
	if strings.Trim(strings.TrimPrefix(text, "-"), "0123456789") != "" {
		return ""
	}
	return "; a decimal goes under the name integer"
}

func cutHexPrefix(text string) (digits string, found bool) {
	if len(text) >= 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		return text[2:], true
	}
	return text, false
}

// hexWord reads up to 16 digits.
func hexWord(digits string) (value uint64, ok bool) {
	if len(digits) < 16 {
		digits = "0000000000000000"[len(digits):] + digits
	}
	high, highOK := eightDigits(binary.BigEndian.Uint64([]byte(digits[:8])))
	low, lowOK := eightDigits(binary.BigEndian.Uint64([]byte(digits[8:16])))
	return high<<32 | low, highOK && lowOK
}

// eightDigits reads a digit from each byte of text at once, since loading a
// big file is mostly this. Adding 0x80−c to a byte sets its top bit if it is c or more.
func eightDigits(text uint64) (value uint64, ok bool) {
	const each, tops = 0x0101010101010101, 0x8080808080808080
	lower := text | each*0x20
	isDigit := (text + each*(0x80-'0')) &^ (text + each*(0x80-'9'-1))
	isLetter := (lower + each*(0x80-'a')) &^ (lower + each*(0x80-'f'-1))
	value = text&(each*0x0f) + 9*(isLetter&tops>>7)
	value = (value | value>>4) & 0x00ff00ff00ff00ff
	value = (value | value>>8) & 0x0000ffff0000ffff
	value = (value | value>>16) & 0xffffffff
	return value, (isDigit|isLetter)&^text&tops == tops
}

func (b Bits) shiftLeft(n int) {
	for i := range b {
		b[i] <<= n
		if i+1 < len(b) {
			b[i] |= b[i+1] >> (64 - n)
		}
	}
}

// ParseBits reads a string of length 0s and 1s into dst.
func ParseBits(dst Bits, length int, text string) error {
	if strings.IndexByte(text, unknownSymbol) >= 0 {
		return errUnknownInCode
	}
	return parseSymbols(dst, length, text)
}

// parseSymbols is ParseBits that leaves a bit clear for a question mark.
func parseSymbols(dst Bits, length int, text string) error {
	clear(dst)
	for t := range len(text) {
		symbol := text[t]
		if symbol|1 != '1' && symbol != unknownSymbol {
			return strayCharacter(text, t, "0 or 1")
		}
		if symbol == '1' && t < length {
			dst.Set(t)
		}
	}
	if len(text) != length {
		return fault.Invalidf("has %d bits, but the network's length is %d", len(text), length)
	}
	return nil
}

// ParseBase64 is Unpack for bytes in base64.
func ParseBase64(dst Bits, length int, text string) error {
	data, err := decodeBase64(text)
	if err != nil {
		return err
	}
	if len(data) == 4*length {
		return fault.Invalidf("holds %d bytes, which is 4 a position; if they are floats, send them as float32",
			len(data))
	}
	return Unpack(dst, length, data)
}

// Unpack reads bytes as numpy.packbits makes them into dst.
func Unpack(dst Bits, length int, data []byte) error {
	if need := (length + 7) / 8; len(data) != need {
		return fault.Invalidf("holds %d bytes, but a length of %d takes %d", len(data), length, need)
	}
	if bits.TrailingZeros8(data[len(data)-1]) < len(data)*8-length {
		return fault.Invalidf("has bits set past the length of %d; padding goes at the end and is 0", length)
	}
	clear(dst)
	for i, b := range data {
		dst[i/8] |= uint64(b) << (56 - i%8*8)
	}
	return nil
}

var fromURLAlphabet = strings.NewReplacer("-", "+", "_", "/")

func decodeBase64(text string) ([]byte, error) {
	if strings.Contains(text, "-") || strings.Contains(text, "_") { // far quicker than replacing
		text = fromURLAlphabet.Replace(text)
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if err != nil {
		return nil, fault.Invalidf("is not base64: %v", err)
	}
	return data, nil
}

func strayCharacter(text string, at int, want string) error {
	stray, _ := utf8.DecodeRuneInString(text[at:])
	return fault.Invalidf("character %d is %q, which is not %s", at+1, stray, want)
}

// AppendHex appends the ⌈length/4⌉ digits that ParseHex reads back as b.
func (b Bits) AppendHex(dst []byte, length int) []byte {
	for t := (length-1)%4 - 3; t < length; t += 64 {
		window := b.Window(t)
		for range min(64, length-t) / 4 {
			dst = append(dst, hexDigits[window>>60])
			window <<= 4
		}
	}
	return dst
}
