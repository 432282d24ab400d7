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
func parseCondition(text jsontext.Value) ([]Test, error) {
	if text.Kind() != '{' {
		spans, err := parseValues(text)
		return []Test{{Spans: spans}}, err
	}
	var operators map[string]jsontext.Value
	if err := json.Unmarshal(text, &operators); err != nil {
		return nil, err
	}
	if len(operators) == 0 {
		return nil, fault.Invalidf("is empty; %s", operatorAdvice)
	}
	var (
		tests  []Test
		bounds interval
	)
	for _, name := range slices.Sorted(maps.Keys(operators)) {
		operand := operators[name]
		switch name {
		case "gt", "gte", "lt", "lte":
			if err := bounds.narrow(name, operand); err != nil {
				return nil, fault.At(err, "%s", name)
			}
		case "not":
			spans, err := parseValues(operand)
			if err != nil {
				return nil, fault.At(err, "not")
			}
			tests = append(tests, Test{Spans: spans, Negated: true})
		case "exists":
			if operand.Kind() != 't' && operand.Kind() != 'f' {
				return nil, fault.Invalidf("exists: must be true or false")
			}
			tests = append(tests, Test{Spans: []Span{spanOf(string(presence))}, Negated: operand.Kind() == 'f'})
		default:
			return nil, fault.Invalidf("has %.40q, but %s", name, operatorAdvice)
		}
	}
	if bounds.kind != 0 {
		tests = append(tests, Test{Spans: bounds.spans()})
	}
	return tests, nil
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
// texts are equal only if they are the same.
func appendEqualTerms(terms []string, scalar jsontext.Value) []string {
	spelling := spell(nil, scalar)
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

// interval is a range of numbers or of texts, as terms without their class.
type interval struct {
	kind     jsontext.Kind // of its bounds, or 0 if it has none
	from, to string
	capped   bool
}

// narrow applies one of the operators gt, gte, lt and lte to the interval.
func (r *interval) narrow(operator string, operand jsontext.Value) error {
	kind := operand.Kind()
	bound := spell(nil, operand)
	switch {
	case kind != '0' && kind != '"':
		return fault.Invalidf("must be a number or a string")
	case r.kind != 0 && kind != r.kind:
		return fault.Invalidf("a range's bounds must be all numbers or all strings")
	case kind == '0':
		bound = appendNumber(nil, bound)
	}
	r.kind = kind
	if operator == "gt" || operator == "lte" {
		bound = append(bound, 0) // the very next term
	}
	switch {
	case operator == "gt" || operator == "gte":
		r.from = max(r.from, string(bound))
	case !r.capped || string(bound) < r.to:
		r.to = string(bound)
		r.capped = true
	}
	return nil
}

func (r *interval) spans() []Span {
	if r.capped && r.to <= r.from {
		return nil
	}
	classes := []class{textual}
	if r.kind == '0' {
		classes = []class{numeric, paddedText, numericText}
	}
	spans := make([]Span, len(classes))
	for i, s := range classes {
		spans[i] = Span{From: string(s) + r.from, To: string(s + 1)}
		if r.capped {
			spans[i].To = string(s) + r.to
		}
	}
	return spans
}
