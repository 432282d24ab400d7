package bank

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

func TestFilterComparesValuesAsText(t *testing.T) {
	var codes []Code
	for id, metadata := range map[string]string{
		"none":    ``,
		"int":     `{"k":3,"other":"x"}`,
		"float":   `{"k":3.0}`,
		"power":   `{"k":30e-1}`,
		"text":    `{"k":"3"}`,
		"padded":  `{"k":"03"}`,
		"array":   `{"k":[[4],{"k":5},"a\"b",3,3]}`,
		"nested":  `{"o":{"k":3},"k":{"k":3}}`,
		"big":     `{"k":9007199254740993}`,
		"zero":    `{"k":-0.0}`,
		"words":   `{"k":true,"n":null,"":""}`,
		"escaped": `{"\u006b":"\u00e9"}`,
	} {
		codes = append(codes, Code{ID: id, Bits: pattern.Bits{0}, Metadata: []byte(metadata)})
	}
	s := newModel(t, binaryShape(8), codes).Snapshot()
	for text, want := range map[string][]string{
		`{"k":3}`:                     {"array", "float", "int", "power", "text"},
		`{"k":["3"]}`:                 {"array", "float", "int", "power", "text"},
		`{"k":3.00,"other":"x"}`:      {"int"},
		`{"k":["03","é"]}`:            {"escaped", "padded"},
		`{"k":"a\"b"}`:                {"array"},
		`{"k":[4,5]}`:                 nil,
		`{"k":[]}`:                    nil,
		`{"K":3}`:                     nil,
		`{"k":9007199254740992}`:      nil,
		`{"k":9007199254740993}`:      {"big"},
		`{"k":0}`:                     {"zero"},
		`{"k":"true","n":null,"":""}`: {"words"},
	} {
		var f Filter
		if err := json.Unmarshal([]byte(text), &f); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		var got []string
		for c := range s.Where(f).All() {
			got = append(got, c.ID)
		}
		if !slices.Equal(got, want) || s.Where(f).Len() != len(want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestFilterRefusesWhatIsNotFlat(t *testing.T) {
	for _, text := range []string{`3`, `["a"]`, `"a"`, `{"k":{"a":1}}`, `{"k":[[1]]}`, `{"k":[1,{}]}`} {
		if err := json.Unmarshal([]byte(text), new(Filter)); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// A filter, read as metadata, is one that it passes; and it survives storage.
func FuzzFilter(f *testing.F) {
	for _, seed := range []string{`{"a":1.50,"b":["x",null,1e21]}`, `{"a":{"b":[]}}`, `{"\n":"\ud83d\ude00"}`, `{"a":[}`, `null`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s := newModel(t, binaryShape(1), []Code{{ID: "a", Bits: pattern.Bits{0}, Metadata: text[:min(len(text), 1000)]}}).Snapshot()
		s.Where(Filter{"a": {"1"}})
		var filter, again Filter
		if len(text) > 1000 || json.Unmarshal(text, &filter) != nil || len(filter) == 0 {
			return
		}
		stored, err := json.Marshal(filter)
		if err != nil || json.Unmarshal(stored, &again) != nil || !reflect.DeepEqual(filter, again) {
			t.Fatalf("%q came back as %q (error %v)", filter, again, err)
		}
		for key, texts := range filter {
			for _, value := range texts {
				if s.Where(Filter{key: {value}}).Len() != 1 {
					t.Fatalf("%s does not have %q under %q", text, value, key)
				}
			}
		}
	})
}

func TestSearchWithinAFilter(t *testing.T) {
	for _, shape := range []pattern.Shape{binaryShape(40), analogueShape(12)} {
		rng := seeded(1)
		codes := draw(uniformSource(rng, shape), 20_000)
		for i := range codes {
			codes[i].Metadata = fmt.Appendf(nil, `{"common":%d,"rare":%d}`, i%3, i%1000)
		}
		m := newModel(t, shape, codes[:19_000])
		m.upsert(t, codes[18_900:])
		m.delete(t, []string{"c7", "c1007"})
		for _, tc := range []struct {
			filter Filter
			passes func(i int) bool
		}{
			{Filter{"rare": {"7", "8"}}, func(i int) bool { return i%1000 == 7 || i%1000 == 8 }},
			{Filter{"common": {"1"}}, func(i int) bool { return i%3 == 1 }},
			{Filter{"common": {"0", "2"}, "rare": {"7"}}, func(i int) bool { return i%3 != 1 && i%1000 == 7 }},
		} {
			want := slices.DeleteFunc(m.sorted(), func(c Code) bool {
				i, _ := strconv.Atoi(c.ID[1:])
				return !tc.passes(i)
			})
			s := m.Snapshot().Where(tc.filter)
			wantCodes(t, s, want)
			checkSearches(t, s, want, probesLike(rng, shape, codes[7])...)
		}
	}
}
