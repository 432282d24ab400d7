package filter

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
)

const operatorAdvice = "an object takes gt, gte, lt, lte, not and exists, " +
	`and a nested key is written with a dot, as in "exif.camera"`

// parseCondition reads a value, an array of values, or an object of operators.
func parseCondition(text jsontext.Value) (Condition, error) {
	c := Condition{text: text}
	if text.Kind() != '{' {
		spans, err := parseValues(text)
		c.Tests = []Test{{Spans: spans}}
		return c, err
	}
	var operators map[string]jsontext.Value
	if err := json.Unmarshal(text, &operators); err != nil {
		return c, err
	}
	if len(operators) == 0 {
		return c, fault.Invalidf("is empty; %s", operatorAdvice)
	}
	for _, name := range slices.Sorted(maps.Keys(operators)) {
		operand := operators[name]
		switch name {
		case "gt", "gte", "lt", "lte":
			if operand.Kind() != '0' && operand.Kind() != '"' {
				return c, fault.Invalidf("%s: must be a number or a string", name)
			}
			c.bounds = append(c.bounds, bound{operator: name, text: spell(nil, operand)})
		case "not":
			spans, err := parseValues(operand)
			if err != nil {
				return c, fault.At(err, "not")
			}
			c.Tests = append(c.Tests, Test{Spans: spans, Negated: true})
		case "exists":
			if operand.Kind() != 't' && operand.Kind() != 'f' {
				return c, fault.Invalidf("exists: must be true or false")
			}
			c.Tests = append(c.Tests, Test{Spans: []Span{spanOf(string(presence))}, Negated: operand.Kind() == 'f'})
		default:
			return c, fault.Invalidf("has %.40q, but %s", name, operatorAdvice)
		}
	}
	if c.bounds != nil {
		c.Tests = append(c.Tests, Test{Spans: spansWithin(c.bounds)})
	}
	return c, nil
}

// parseValues returns the spans that equal a scalar, or any of an array of them.
func parseValues(text jsontext.Value) ([]Span, error) {
	values := []jsontext.Value{text}
	if text.Kind() == '[' {
		values = nil
		if err := json.Unmarshal(text, &values); err != nil {
			return nil, err
		}
	}
	var terms []string
	for _, value := range values {
		if value.Kind() == '[' || value.Kind() == '{' {
			return nil, fault.Invalidf("must be a string, a number, a boolean or null, or an array of those")
		}
		terms = appendEqualTerms(terms, value)
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)
	spans := make([]Span, len(terms))
	for i, term := range terms {
		spans[i] = spanOf(term)
	}
	return spans, nil
}

// appendEqualTerms appends the terms of the values that equal a scalar. A
// table's cells are all text, so a value equals the text that spells it. Two
// texts are equal only if they are the same, or are times of the same instant.
func appendEqualTerms(terms []string, scalar jsontext.Value) []string {
	spelling := spell(nil, scalar)
	if p, ok := parsePeriod(spelling); ok && p.isInstant() {
		return append(terms, string(appendInstant([]byte{byte(instant)}, p.start)))
	}
	if scalar.Kind() != '0' {
		terms = append(terms, string(textual)+string(spelling))
	}
	switch {
	case isLiteral(spelling):
		terms = append(terms, string(literal)+string(spelling))
	case scalar.Kind() == '0':
		number := string(appendNumber(nil, spelling))
		terms = append(terms, string(numeric)+number, string(numericText)+number)
	case classOfText(spelling) == numericText:
		terms = append(terms, string(numeric)+string(appendNumber(nil, spelling)))
	}
	return terms
}

// spanOf returns the span that holds one term and no other.
func spanOf(term string) Span { return Span{From: term, To: term + "\x00"} }
