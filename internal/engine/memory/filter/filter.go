// Package filter selects codes by their metadata.
//
// A code's values under a key are encoded as terms: byte strings that sort as
// the values do. A condition is encoded as spans of terms. So one sorted index
// of a key's terms answers equality, ranges and presence alike.
package filter

import (
	"bytes"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Filter has a condition for each of some keys, and a code must meet them all.
// A dot in a key reaches into nested objects.
type Filter map[string]Condition

// Condition is what a filter asks of one key.
type Condition struct {
	// Tests must all hold.
	Tests  []Test
	bounds []bound
	text   jsontext.Value
}

// Test holds if a code has a term in one of the spans, or if Negated in none.
type Test struct {
	Spans   []Span // in order, and apart
	Negated bool
}

// Span is the terms from From up to but not including To. They are all of one class.
type Span struct{ From, To string }

// Covers reports whether a term lies in one of the test's spans.
func (t Test) Covers(term []byte) bool {
	_, found := slices.BinarySearchFunc(t.Spans, term, func(s Span, term []byte) int {
		switch {
		case s.To <= string(term):
			return -1
		case s.From > string(term):
			return 1
		}
		return 0
	})
	return found
}

// Over returns f with the keys that it leaves out taken from defaults. A filter
// that is empty but not nil lifts them all.
func (f Filter) Over(defaults Filter) Filter {
	switch {
	case f == nil:
		return defaults
	case len(f) == 0 || len(defaults) == 0:
		return f
	}
	merged := maps.Clone(defaults)
	maps.Copy(merged, f)
	return merged
}

// String returns the filter as JSON, with its keys in order.
func (f Filter) String() string {
	text := []byte{'{'}
	for i, key := range slices.Sorted(maps.Keys(f)) {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, key) // it was valid when it was read
		text = append(text, ':')
		text = append(text, f[key].text...)
	}
	return string(append(text, '}'))
}

// ParsedSize bounds the memory that reading the filters in some JSON takes.
func ParsedSize(text []byte) int64 {
	const (
		perByte  = 8
		perValue = 320
	)
	return int64(perByte*len(text) + perValue*bytes.Count(text, []byte(",")))
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (f *Filter) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	object, err := dec.ReadValue()
	switch {
	case err != nil || object.Kind() == 'n':
		return err
	case object.Kind() != '{':
		return fault.Invalidf(`must be an object such as {"source":["a","b"]}`)
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(object, &members); err != nil {
		return err
	}
	*f = make(Filter, len(members))
	for key, text := range members {
		if err := text.Format(); err != nil {
			return err
		}
		(*f)[key], err = parseCondition(text)
		if err != nil {
			return fault.At(err, "%.100q", key)
		}
	}
	return nil
}

// MarshalJSONTo writes the condition as it was given.
func (c Condition) MarshalJSONTo(enc *jsontext.Encoder) error { return enc.WriteValue(c.text) }

// CheckBounds refuses a range whose bounds would be misread. A store may hold one, which
// compares texts, so reading a filter does not check this.
func (f Filter) CheckBounds() error {
	for key, condition := range f {
		if condition.bounds == nil {
			continue
		}
		if err := checkBounds(condition.bounds); err != nil {
			return fault.At(err, "%.100q", key)
		}
	}
	return nil
}

// Check refuses a filter with more keys than the limit. One that an earlier
// release stored may have more, so reading a filter does not check this.
func (f Filter) Check() error {
	if len(f) > limits.FilterKeys {
		return fault.New(fault.TooLarge, "filter: has %d keys, and the limit is %d", len(f), limits.FilterKeys)
	}
	return nil
}
