package bank

import (
	"cmp"
	"maps"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
)

// Filter selects codes by their metadata: under every key of the filter, a
// code must have one of the values listed, or an array that holds one.
//
// Values compare as text. A string's text is itself, and a number's is its
// shortest form, so 3, 3.0 and "3" are equal.
type Filter map[string][]string

// UnmarshalJSONFrom reads an object whose values are scalars or arrays of them.
func (f *Filter) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind != '{' {
		if err := decoder.SkipValue(); err != nil || kind == 'n' {
			return err
		}
		return fault.Invalidf(`must be an object such as {"source":["a","b"]}`)
	}
	var (
		key   string
		unfit error
	)
	read, w := Filter{}, walker{decoder: decoder}
	err := w.object(
		func(text []byte) { key = string(text); read[key] = []string{} },
		func(text []byte) { read[key] = append(read[key], string(text)) },
		func() {
			unfit = fault.Invalidf("%.100q must be a string, a number, a boolean or null, or an array of those", key)
		},
	)
	*f = read
	return cmp.Or(err, unfit)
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

// Where returns the codes that pass a filter.
func (s *Snapshot) Where(f Filter) *Snapshot {
	if len(f) == 0 {
		return s
	}
	passed := &Snapshot{shape: s.shape, shared: s.shared, whole: s}
	for _, p := range s.parts {
		live, count := p.splitMask(p.postings.of(p.segment).matching(f, p.segment)), 0
		for block := range live {
			live[block].intersect(p.live[block])
			count += live[block].count()
		}
		if count > 0 {
			passed.parts = append(passed.parts, part{segment: p.segment, live: live})
			passed.count += count
		}
	}
	return passed
}
