package filter

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"time"
)

// period is the instants from start up to but not including end.
type period struct{ start, end time.Time }

func (p period) isInstant() bool { return p.end.Sub(p.start) == time.Nanosecond }

// parsePeriod reads an ISO 8601 month, date or time. A month or a date covers all of
// itself, and a time is one instant. Whatever names no zone is in UTC.
func parsePeriod(text []byte) (p period, ok bool) {
	const month = "2006-01"
	text = withHyphens(text)
	if len(text) < len(month) || text[4] != '-' {
		return p, false
	}
	var err error
	switch len(text) {
	case len(month):
		p.start, err = time.Parse(month, string(text))
		p.end = p.start.AddDate(0, 1, 0)
	case len(time.DateOnly):
		p.start, err = time.Parse(time.DateOnly, string(text))
		p.end = p.start.AddDate(0, 0, 1)
	default:
		p.start, ok = parseTime(strings.ToUpper(string(text)))
		p.end = p.start.Add(time.Nanosecond)
		return p, ok
	}
	return p, err == nil
}

// withHyphens rewrites 2026/05/02, 2026.05.02 and 20260502T080000 in ISO 8601's usual form.
func withHyphens(text []byte) []byte {
	switch {
	case len(text) >= len("2006/01/02") && text[4] == text[7] && (text[4] == '/' || text[4] == '.'):
		return bytes.Replace(text, text[4:5], []byte("-"), 2)
	case len(text) >= len("20060102T150405") && text[8] == 'T':
		return fmt.Appendf(nil, "%s-%s-%s:%s:%s", text[:4], text[4:6], text[6:11], text[11:13], text[13:])
	}
	return text
}

// The layouts of a time of day and of a zone, by their length.
var (
	clockLayouts = map[int]string{2: "15", 5: "15:04", 8: "15:04:05"}
	zoneLayouts  = map[int]string{1: "Z07", 3: "Z07", 5: "Z0700", 6: "Z07:00"}
)

// parseTime reads RFC 3339, and also what databases print: a space for the T, no
// seconds, and a zone such as +02, +0200 or UTC.
func parseTime(text string) (at time.Time, ok bool) {
	const dateLength = len(time.DateOnly)
	if len(text) <= dateLength || text[dateLength] != 'T' && text[dateLength] != ' ' {
		return at, false
	}
	rest := strings.TrimSuffix(text[dateLength+1:], " UTC")
	zone := strings.TrimLeft(rest, "0123456789:.,")
	clock := strings.TrimSuffix(rest, zone)
	zone = strings.TrimSpace(zone)
	// The layout need not have the fraction of a second, which time.Parse takes by itself.
	layout := time.DateOnly + " " + clockLayouts[min(len(clock), len(time.TimeOnly))] + zoneLayouts[len(zone)]
	at, err := time.Parse(layout, text[:dateLength]+" "+clock+zone)
	return at, err == nil
}

// appendInstant appends bytes that sort as instants do.
func appendInstant(dst []byte, at time.Time) []byte {
	dst = binary.BigEndian.AppendUint64(dst, uint64(at.Unix())+1<<63)
	return binary.BigEndian.AppendUint32(dst, uint32(at.Nanosecond()))
}
