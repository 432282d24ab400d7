package filter

import (
	"regexp"
	"slices"

	"github.com/engram/engram/internal/fault"
)

// bound is one of the operators gt, gte, lt and lte, with its operand.
type bound struct {
	operator string
	text     []byte // without quotes, so that 3.5 and "3.5" are the same
}

// class says what the bound compares: numeric, instant or textual.
func (b bound) class() class {
	if classOfText(b.text) != textual {
		return numeric
	}
	if _, ok := parsePeriod(b.text); ok {
		return instant
	}
	return textual
}

// edge returns the term of a class, without that first byte, at which a range with this bound begins or ends.
func (b bound) edge(c class) string {
	after := b.operator == "gt" || b.operator == "lte"
	term := b.text
	switch c {
	case instant:
		p, _ := parsePeriod(b.text)
		if after {
			return string(appendInstant(nil, p.end))
		}
		return string(appendInstant(nil, p.start))
	case numeric:
		term = appendNumber(nil, b.text)
	}
	if after {
		return string(term) + "\x00" // the very next term
	}
	return string(term)
}

// sharedClass returns what all the bounds compare. If they differ, it is textual and ok is false.
func sharedClass(bounds []bound) (c class, ok bool) {
	c = bounds[0].class()
	if slices.ContainsFunc(bounds, func(b bound) bool { return b.class() != c }) {
		return textual, false
	}
	return c, true
}

// spansWithin returns the spans of the terms that meet all of some bounds.
func spansWithin(bounds []bound) []Span {
	c, _ := sharedClass(bounds)
	classes := []class{c}
	if c == numeric {
		classes = []class{numeric, paddedText, numericText}
	}
	var spans []Span
	for _, first := range classes {
		span := Span{From: string(first), To: string(first + 1)}
		for _, b := range bounds {
			edge := string(first) + b.edge(c)
			if b.operator == "gt" || b.operator == "gte" {
				span.From = max(span.From, edge)
			} else {
				span.To = min(span.To, edge)
			}
		}
		if span.From < span.To {
			spans = append(spans, span)
		}
	}
	return spans
}

// These match what was meant as a number or a time, and would be put in the wrong order as text.
var (
	numberLike = regexp.MustCompile(`\A\s*[-+−]?\p{Sc}?\s*\d[\d,' ]*(\.\d+)?(,\d+)?\s*[\p{Sc}%]?\s*\z`)
	timeLike   = regexp.MustCompile(`(?i)\A\s*(` +
		`\d{4}[-/.]\d\d?[-/.]\d\d?([tz +]|\z)|\d{4}-\d\z|` + // the year first
		`\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d\b|` + // the year last
		`(\w+, )?(\d\d?[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[- ](\d\d?,? )?\d{4}\b)`)
)

// checkBounds refuses a range that would be compared as text, against its writer's intent.
func checkBounds(bounds []bound) error {
	for _, b := range bounds {
		switch {
		case b.class() != textual:
		case numberLike.Match(b.text):
			return fault.Invalidf("%s: %.40q is not read as a number; write it as 1234.5 is written", b.operator, b.text)
		case timeLike.Match(b.text):
			return fault.Invalidf("%s: %.40q is not read as a time; write it as 2026-05-31 or 2026-05-31T08:00:00+02:00",
				b.operator, b.text)
		}
	}
	if _, ok := sharedClass(bounds); !ok {
		return fault.Invalidf("a range's bounds must be all numbers, all times or all other texts")
	}
	return nil
}
