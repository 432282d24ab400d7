package filter

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/engram/engram/internal/testenv/property"
)

// passes reports whether a value, as JSON, meets a condition.
func passes(t rapid.TB, condition, value string) (covered bool) {
	var f Filter
	if err := json.Unmarshal([]byte(`{"k":`+condition+`}`), &f); err != nil {
		t.Fatalf("%s: %v", condition, err)
	}
	test := f["k"].Tests[0]
	new(Reader).Terms([]byte(`{"k":`+value+`}`), "k", func(term []byte) { covered = covered || test.Covers(term) })
	return covered != test.Negated
}

func TestBoundsCompareWhatTheySpell(t *testing.T) {
	values := []string{
		`"2026-05-01T21:00:00-06:00"`, `"2026-05-02T00:00:00.5Z"`, `"2026-05-02 08:00:00+00:00"`,
		`"2026-05-02T04:00:00+09:00"`, `"2026-05-02"`, `"2026-05-03"`, `"14.00"`, `3`, `"apple"`,
	}
	for condition, want := range map[string][]int{
		`{"lt":"2026-05-02T00:00:00Z"}`:           {3},
		`{"lte":"2026-05-02T00:00:00Z"}`:          {3, 4},
		`{"lt":"2026-05-02"}`:                     {3},
		`{"lte":"2026-05-02"}`:                    {0, 1, 2, 3, 4},
		`{"lt":"2026/05/02"}`:                     {3},
		`{"lt":"2026.05.02 00:00:00.1"}`:          {3, 4},
		`{"gt":"2026-05-02"}`:                     {5},
		`{"gte":"2026-05-02","lte":"2026-05-02"}`: {0, 1, 2, 4},
		`{"gt":"2026-04","lte":"2026-05"}`:        {0, 1, 2, 3, 4, 5},
		`"2026-05-02T03:00:00Z"`:                  {0},
		`"2026-05-02"`:                            {4},
		`{"lt":"3.50"}`:                           {7},
		`{"gt":3,"lt":"100"}`:                     {6},
		`{"gte":"a"}`:                             {8},
		// A store may hold this range, which a request may not have.
		`{"gte":"3","lt":"b"}`: {8},
	} {
		var got []int
		for i, value := range values {
			if passes(t, condition, value) {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s passes %v, want %v", condition, got, want)
		}
	}
}

func TestTimesCompareAsInstantsHoweverTheyAreWritten(t *testing.T) {
	layouts := []string{
		time.RFC3339Nano, "2006-01-02 15:04:05.000-07", "2006-01-02t15:04:05,000-0700", "2006-01-02 15:04:05.999 -07:00",
		"20060102T150405.000Z0700", "2006/01/02 15:04:05.000 -0700",
	}
	property.Check(t, func(t *rapid.T) {
		centre := time.Unix(rapid.Int64Range(-3e9, 5e9).Draw(t, "centre"), 0)
		draw := func() (time.Time, string) {
			at := centre.Add(time.Duration(rapid.IntRange(-2000, 2000).Draw(t, "offset")) * time.Millisecond)
			at = at.In(time.FixedZone("", 3600*rapid.IntRange(-12, 14).Draw(t, "zone")))
			return at, at.Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		}
		value, valueText := draw()
		limit, limitText := draw()
		order := value.Compare(limit)
		for operator, want := range map[string]bool{
			"gt": order > 0, "gte": order >= 0, "lt": order < 0, "lte": order <= 0, "not": order != 0,
		} {
			if passes(t, fmt.Sprintf(`{%q:%q}`, operator, limitText), `"`+valueText+`"`) != want {
				t.Fatalf("%s %s %s is not %t", valueText, operator, limitText, want)
			}
		}
	})
}

func TestATimeWithNoZoneIsInUTC(t *testing.T) {
	for _, text := range []string{"2026-05-02T08:00", "2026-05-02 08:00:00 UTC", "2026-05-02 08:00:00 +0000 UTC"} {
		if !passes(t, `"2026-05-02T10:00:00+02:00"`, `"`+text+`"`) {
			t.Errorf("%s is another time", text)
		}
	}
}

func TestBoundsThatWouldBeMisreadAreRefused(t *testing.T) {
	for condition, cause := range map[string]string{
		`{"lt":"3,50"}`:                    "as a number",
		`{"lt":"1,000.5"}`:                 "as a number",
		`{"lt":"$3.50"}`:                   "as a number",
		`{"lt":"3.50 "}`:                   "as a number",
		`{"lt":"02/05/2026"}`:              "as a time",
		`{"lt":"May 2, 2026"}`:             "as a time",
		`{"lt":"Sat, 02 May 2026 08:00"}`:  "as a time",
		`{"lt":"2026-05-02+02:00"}`:        "as a time",
		`{"lt":"2026/5/2"}`:                "as a time",
		`{"gte":"mary","lt":"2026-W05"}`:   "",
		`{"lt":"2026-02-30"}`:              "as a time",
		`{"lt":"2026-5-2"}`:                "as a time",
		`{"lt":"2026-05-02 08:00 PST"}`:    "as a time",
		`{"gt":1,"lt":"b"}`:                "all numbers",
		`{"gte":"2026","lt":"2026-05-02"}`: "all numbers",
		`{"gte":"08:00","lt":"17:30"}`:     "",
		`{"gte":"1.2.3","lt":"v2"}`:        "",
	} {
		var f Filter
		if err := json.Unmarshal([]byte(`{"k":`+condition+`}`), &f); err != nil {
			t.Fatal(err)
		}
		if err := f.CheckBounds(); (err == nil) != (cause == "") || !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: got %v, want %q", condition, err, cause)
		}
	}
}
