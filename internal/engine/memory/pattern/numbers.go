package pattern

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Decimal is a whole number's digits. In JSON it is a string or a number.
type Decimal string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (d *Decimal) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	kind := dec.PeekKind()
	if kind != '"' && kind != '0' && kind != 'n' {
		return cmp.Or(dec.SkipValue(), fault.Invalidf("must be a whole number, as a string or a number"))
	}
	token, err := dec.ReadToken()
	if err == nil && kind != 'n' {
		*d = Decimal(token.String())
	}
	return err
}

// ParseInteger reads a decimal into dst as ParseHex reads a number. A negative
// one is in two's complement, as a database's signed column holds a hash.
func ParseInteger(dst Bits, length int, text string) error {
	if length > 64 {
		return fault.Invalidf("holds at most 64 bits, but the network's length is %d; use hex", length)
	}
	digits, negative := strings.CutPrefix(text, "-")
	magnitude, err := strconv.ParseUint(digits, 10, length)
	switch {
	case errors.Is(err, strconv.ErrSyntax) && strings.ContainsAny(text, ".+") && isFloat(text):
		return fault.Invalidf("%.30s has been through floating point, which loses a hash's last digits; "+
			"keep it as text or as a 64-bit integer", text)
	case errors.Is(err, strconv.ErrSyntax):
		return fault.Invalidf("%.30q is not a whole number in decimal", text)
	case err != nil || negative && magnitude > 1<<(length-1):
		return fault.Invalidf("%.30s does not fit in a length of %d bits", text, length)
	case negative:
		magnitude = -magnitude
	}
	dst[0] = magnitude << (64 - length)
	return nil
}

func isFloat(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// decodeFloat32s reads base64 of little-endian floats, in which NaN is unknown.
func decodeFloat32s(text string) (Numbers, error) {
	if len(text) > 6*limits.Length {
		return nil, errTooLong
	}
	data, err := decodeBase64(text)
	if err != nil {
		return nil, err
	}
	if len(data)%4 != 0 {
		return nil, fault.Invalidf("holds %d bytes, but each float takes 4", len(data))
	}
	values := make(Numbers, len(data)/4)
	for t := range values {
		values[t] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*t:])))
		if math.IsInf(values[t], 0) {
			return nil, fault.Invalidf("position %d is infinite", t)
		}
	}
	return values, nil
}

const bytesAdvice = "if these are a hash's bytes, send them as hex or base64"

// errCount says why so many numbers are not a pattern of this length.
func (n Numbers) errCount(length int) error {
	isNoByte := func(v float64) bool { return v != math.Trunc(v) || v < math.MinInt8 || v > math.MaxUint8 }
	if len(n) == (length+7)/8 && !slices.ContainsFunc(n, isNoByte) {
		return fault.Invalidf("has %d numbers, but the network's length is %d; %s", len(n), length, bytesAdvice)
	}
	return fault.Invalidf("has %d numbers, but the network's length is %d", len(n), length)
}
