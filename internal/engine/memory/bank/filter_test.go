package bank

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

func where(tb testing.TB, s *Snapshot, text string) *Snapshot {
	tb.Helper()
	var f filter.Filter
	if err := json.Unmarshal([]byte(text), &f); err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	passed, err := s.Where(tb.Context(), f)
	if err != nil {
		tb.Fatal(err)
	}
	return passed
}

type noRoom struct{}

func (noRoom) Take(int64) bool { return false }
func (noRoom) Give(int64)      {}

// withAndWithoutRoom returns the codes in a bank that may build what it likes,
// and in one that may build nothing.
func withAndWithoutRoom(tb testing.TB, shape pattern.Shape, codes []Code) []*model {
	full := &model{Bank: New(shape, noRoom{}), shape: shape, codes: map[string]Code{}}
	full.upsert(tb, codes)
	return []*model{newModel(tb, shape, codes), full}
}

func TestWhatFiltersPass(t *testing.T) {
	var codes []Code
	for id, metadata := range map[string]string{
		"none":    ``,
		"int":     `{"k":3,"other":"x"}`,
		"float":   `{"k":3.0}`,
		"power":   `{"k":30e-1}`,
		"text":    `{"k":"3"}`,
		"cell":    `{"k":"3.0"}`,
		"padded":  `{"k":"03"}`,
		"array":   `{"k":[[4],{"k":5},"a\"b",3,3]}`,
		"nested":  `{"o":{"k":3},"k":{"k":3}}`,
		"dotted":  `{"o.k":3,"o":{"p.q":{"r":"deep"}}}`,
		"big":     `{"k":9007199254740993}`,
		"zero":    `{"k":-0.0}`,
		"words":   `{"k":true,"n":null,"":""}`,
		"escaped": `{"\u006b":"\u00e9"}`,
		"date":    `{"n":"2026-03-01"}`,
	} {
		codes = append(codes, Code{ID: id, Bits: pattern.Bits{0}, Metadata: []byte(metadata)})
	}
	for _, m := range withAndWithoutRoom(t, binaryShape(8), codes) {
		for text, want := range map[string]string{
			`{"k":3}`:                          "array cell float int power text",
			`{"k":["3"]}`:                      "array float int power text",
			`{"k":"3.0"}`:                      "array cell float int power",
			`{"k":3.00,"other":"x"}`:           "int",
			`{"k":["03","é"]}`:                 "escaped padded",
			`{"k":"a\"b"}`:                     "array",
			`{"k":[4,5]}`:                      "",
			`{"k":[]}`:                         "",
			`{"K":3}`:                          "",
			`{"k":9007199254740992}`:           "",
			`{"k":9007199254740993}`:           "big",
			`{"k":{"gt":9007199254740992}}`:    "big",
			`{"k":0}`:                          "zero",
			`{"k":"true","n":null,"":""}`:      "words",
			`{"o.k":3}`:                        "dotted nested",
			`{"o.p.q.r":"deep"}`:               "dotted",
			`{"k.k":5}`:                        "array",
			`{"k":{"gt":0,"lte":3}}`:           "array cell float int padded power text",
			`{"k":{"gte":0,"lt":3}}`:           "zero",
			`{"k":{"gt":3,"lt":3}}`:            "",
			`{"k":{"gte":"a"}}`:                "array escaped",
			`{"n":{"gte":"2026-01-01"}}`:       "date",
			`{"n":{"exists":true}}`:            "date words",
			`{"o":{"exists":true}}`:            "dotted nested",
			`{"k":{"exists":false}}`:           "date dotted none",
			`{"k":{"not":[3,0,true,"é"]}}`:     "big date dotted nested none padded",
			`{"n":{"not":null,"exists":true}}`: "date",
		} {
			var got []string
			passed := where(t, m.Snapshot(), text)
			for c := range passed.All() {
				got = append(got, c.ID)
			}
			if strings.Join(got, " ") != want || passed.Len() != len(got) {
				t.Errorf("%s: got %v, want %s", text, got, want)
			}
		}
	}
}

func randomNumber(rng *rand.Rand) string {
	whole := strconv.Itoa(rng.IntN(41) - 20)
	return whole + []string{"", "", ".0", ".5", ".05", ".50", "e1", "e-2", ".5E+1"}[rng.IntN(9)]
}

// Exact fractions are the oracle, over more codes than one parity covers.
func TestRangesAgreeWithArithmetic(t *testing.T) {
	exact := func(text string) *big.Rat {
		number, _ := new(big.Rat).SetString(text)
		return number
	}
	holds := map[string][]int{"gt": {1}, "gte": {0, 1}, "lt": {-1}, "lte": {-1, 0}, "not": {-1, 1}}
	for _, most := range []int{1, 3} {
		rng, shape := seeded(most), binaryShape(8)
		codes, values := draw(uniformSource(rng, shape), 9000), map[string][]*big.Rat{}
		for i := range codes {
			var spelt []string
			for range rng.IntN(most + 1) {
				number := randomNumber(rng)
				values[codes[i].ID] = append(values[codes[i].ID], exact(number))
				spelt = append(spelt, []string{number, strconv.Quote(number)}[rng.IntN(2)])
			}
			codes[i].Metadata = fmt.Appendf(nil, `{"k":[%s]}`, strings.Join(spelt, ","))
		}
		models := withAndWithoutRoom(t, shape, codes)
		for trial := range 30 {
			low, high := []string{"gt", "gte"}[trial%2], []string{"lt", "lte"}[trial/2%2]
			operands := map[string]string{low: randomNumber(rng), high: randomNumber(rng), "not": randomNumber(rng)}
			from, to, not := exact(operands[low]), exact(operands[high]), exact(operands["not"])
			want := slices.DeleteFunc(models[0].sorted(), func(c Code) bool {
				return slices.ContainsFunc(values[c.ID], func(v *big.Rat) bool { return v.Cmp(not) == 0 }) ||
					!slices.ContainsFunc(values[c.ID], func(v *big.Rat) bool {
						return slices.Contains(holds[low], v.Cmp(from)) && slices.Contains(holds[high], v.Cmp(to))
					})
			})
			for _, m := range models {
				text := fmt.Sprintf(`{"k":{%q:%s,%q:%s,"not":%s}}`, low, operands[low], high, operands[high], operands["not"])
				wantCodes(t, where(t, m.Snapshot(), text), want)
			}
		}
	}
}

func TestFiltersOfManySegments(t *testing.T) {
	for _, shape := range []pattern.Shape{binaryShape(40), binaryShape(500), analogueShape(12)} {
		rng := seeded(1)
		codes := draw(uniformSource(rng, shape), 18_000)
		for i := range codes {
			codes[i].Metadata = fmt.Appendf(nil, `{"common":%d,"rare":%d}`, i%9, i%1000)
		}
		for _, m := range withAndWithoutRoom(t, shape, codes[:17_000]) {
			m.upsert(t, codes[16_900:])
			m.delete(t, []string{"c7", "c1007"})
			for text, passes := range map[string]func(i int) bool{
				`{"rare":[7,8]}`:            func(i int) bool { return i%1000 == 7 || i%1000 == 8 },
				`{"common":1}`:              func(i int) bool { return i%9 == 1 },
				`{"common":[0,2],"rare":7}`: func(i int) bool { return (i%9 == 0 || i%9 == 2) && i%1000 == 7 },
			} {
				want := slices.DeleteFunc(m.sorted(), func(c Code) bool {
					i, _ := strconv.Atoi(c.ID[1:])
					return !passes(i) || i == 2007
				})
				s := where(t, m.Snapshot(), text).Without("c2007")
				wantCodes(t, s, want)
				wantRows(t, s, want)
			}
		}
	}
}

func TestOnlyTheKeysAskedForAreIndexed(t *testing.T) {
	shape := binaryShape(8)
	codes := draw(uniformSource(seeded(1), shape), 1000)
	for i := range codes {
		codes[i].Metadata = fmt.Appendf(nil, `{"source":"a","vector":[%s0]}`, strings.Repeat(fmt.Sprint(i, ","), 255))
	}
	budget := &countingBudget{}
	b := New(shape, budget)
	b.Upsert(batchOf(t, shape, codes))
	if passed := where(t, b.Snapshot(), `{"source":"a"}`); passed.Len() != len(codes) || budget.taken.Load() > 20*1000 {
		t.Errorf("%d codes pass, with %d bytes of postings", passed.Len(), budget.taken.Load())
	}
	if b.DropIndexes(); budget.taken.Load() != 0 {
		t.Errorf("%d bytes were not given back", budget.taken.Load())
	}
}

type countingBudget struct{ taken atomic.Int64 }

func (b *countingBudget) Take(bytes int64) bool {
	b.taken.Add(bytes)
	return true
}

func (b *countingBudget) Give(bytes int64) { b.taken.Add(-bytes) }
