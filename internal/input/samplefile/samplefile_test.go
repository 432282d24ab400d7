package samplefile

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

var (
	unnamed = Shape{Channels: 2}
	named   = Shape{Channels: 2, Columns: []string{"x", "y"}}
	want    = []float64{0.5, -2, 1.25, 3, 0, 4}
)

func arrayOf(shape string, fortran bool, values ...float64) string {
	order := map[bool]string{false: "False", true: "True"}[fortran]
	header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': %s, 'shape': (%s), }\n", order, shape)
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	file, _ = binary.Append(append(file, header...), binary.LittleEndian, values) // Floats always encode.
	return string(file)
}

// anywhere are spellings that need no names, and that suit a stream too.
var anywhere = map[string]string{
	"document":        `{"samples":[[0.5,-2],[1.25,3],[0,4]]}`,
	"bare array":      `[[0.5,-2],[1.25,3],[-0.0,4e0]]`,
	"lines":           "{\"samples\":[[0.5,-2]]}\n{\"samples\":[]}\r\n\n{\"samples\":[[1.25,3],[0,4]]}\n",
	"a row a line":    "[0.5,-2]\n[1.25,3]\n{\"samples\":[0,4]}",
	"no header":       "0.5,-2\n1.25,3\n0,4",
	"header":          "\ufeffx,y\r\n0.5,-2\r\n\r\n1.25,3\r\n0,4\r\n",
	"decimal commas":  "X;Y\n0,5;-2\n1,25;3\n0;4\n",
	"numpy's savetxt": "# x y\n5.0e-01 -2.0e+00\n1.25e+00 3.0e+00\n0.0e+00 4.0e+00\n",
	"pandas":          ",0,1\n0,0.5,-2\n1,1.25,3\n2,0,4\n",
	"pandas, bare":    "0,1\n0.5,-2\n1.25,3\n0,4\n",
	"R":               "\"\",\"x\",\"y\"\n\"1\",0.5,-2\n\"2\",1.25,3\n\"3\",0,4\n",
	"a time column":   "Time\tx\ty\n0.00\t0.5\t-2\n0.02\t1.25\t3\n0.04\t0\t4\n",
	"title and units": "Take 3\nx,y\nmm,mm\n0.5,-2\n1.25,3\n0,4\n",
	"joined files":    "x,y\n0.5,-2\nx,y\n1.25,3\n0,4\n",
}

func TestEverySpellingGivesTheSameValues(t *testing.T) {
	check := func(name, text string, s Shape) {
		t.Helper()
		if got, err := Read(t.Context(), []byte(text), s); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s, with columns %v: got %v, %v", name, s.Columns, got, err)
		}
	}
	for _, s := range []Shape{unnamed, named} {
		for name, text := range anywhere {
			check(name, text, s)
			var got []float64
			err := Lines(iotest.OneByteReader(strings.NewReader(text)), s, func(values []float64) error {
				got = append(got, values...)
				return nil
			})
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s as a stream, with columns %v: got %v, %v", name, s.Columns, got, err)
			}
		}
		check("indented", "{\n \"samples\": [\n  [0.5, -2],\n  [1.25, 3], [0, 4]\n ]\n}\n", s)
		check("an array", arrayOf("3, 2", false, want...), s)
		check("Fortran's order", arrayOf("3, 2", true, 0.5, 1.25, 0, -2, 3, 4), s)
	}
	check("other columns", "id,y,note,x\na_1,-2,,0.5\na_1,3,\"a, b\",1.25\na_1,4,NaN,0\n", named)
	check("one channel", `{"samples":[0.5,-2,1.25,3,0,4]}`, Shape{Channels: 1})
	check("one column", "level\n0.5\n-2\n1.25\n3\n0\n4\n", Shape{Channels: 1})
	written, _ := Marshal(t.Context(), want, 2)
	check("as it is stored", string(written), named)
}

func TestBadInputIsNamed(t *testing.T) {
	for _, c := range []struct {
		shape       Shape
		text, cause string
	}{
		{unnamed, ``, "the body is empty"},
		{unnamed, `{}`, "samples: is missing"},
		{unnamed, `{"samples":[]}`, "no row of numbers"},
		{unnamed, `{"events":[]}`, "events: unknown field"},
		{unnamed, `{"samples":[[1,2],[3,null]]}`, "samples[1][1]: must be a finite number, not null"},
		{unnamed, `{"samples":[[1,2],[3,"4"]]}`, "samples[1][1]: must be a finite number"},
		{unnamed, `{"samples":[[1,2],[3,4,5]]}`, "samples[1]: has 3 numbers, but the recogniser has 2 channels"},
		{unnamed, `{"samples":[1,2,3,4]}`, "has 4 numbers"},
		{unnamed, `{"samples":[[1,2],3]}`, "samples[1]: must be an array"},
		{unnamed, `{"samples":[[1,2],[3`, "cut short"},
		{unnamed, "x,y\n", "no row of numbers"},
		{unnamed, "x,y,z\n1,2,3\n", "line 2: has 3 columns, but the recogniser has 2 channels"},
		{unnamed, "1,2\n3\n", "line 2: has no number in column 2"},
		{unnamed, "5,\n3,4\n", "line 1: "},
		{unnamed, "5,NaN\n3,4\n", `line 1: has "NaN" in column 2`},
		{unnamed, "x,y\nNaN,NaN\n3,4\n", `line 2: has "NaN" in column 1`},
		{unnamed, "1,2\n3,4,5\n", "line 2: has 3 cells"},
		{unnamed, "x,y\n\"2,500\",1\n", "fraction or thousands"},
		{named, "x,z\n1,2\n", `the header has no column "y"; it has "x,z"`},
		{named, "id,name,x,z\na,b,1,2\n", `the header has no column "y"`},
		{named, "1,2,3\n", `needs a header that names the column "x"`},
		{named, "x,y,x\n1,2,3\n", `two columns named "x"`},
		{unnamed, arrayOf("2, 3", false, want...), "2 rows of 3"},
		{unnamed, arrayOf("4, 2", false, want...), "cut short"},
	} {
		_, err := Read(t.Context(), []byte(c.text), c.shape)
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.cause)
		}
	}
}

func TestAClipPastTheLimitIsRefused(t *testing.T) {
	for _, text := range []string{
		"[" + strings.Repeat("0,", limits.ClipValues) + "0]",
		arrayOf(fmt.Sprint(limits.ClipValues+1, ","), false),
	} {
		if _, err := Read(t.Context(), []byte(text), Shape{Channels: 1}); fault.KindOf(err) != fault.TooLarge {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}

// Whatever is read is whole rows, and is the same once it has been stored.
func FuzzRead(f *testing.F) {
	for _, text := range anywhere {
		f.Add(text, false)
		f.Add(text, true)
	}
	f.Add(arrayOf("3, 2", true, want...), false)
	f.Fuzz(func(t *testing.T, text string, withNames bool) {
		s := map[bool]Shape{false: unnamed, true: named}[withNames]
		values, err := Read(t.Context(), []byte(text), s)
		if err != nil && fault.KindOf(err) == fault.Internal {
			t.Fatal(err)
		}
		if err != nil || slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x - x) }) {
			return // The engine refuses an array's NaN.
		}
		written, err := Marshal(t.Context(), values, s.Channels)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := Read(t.Context(), written, s); err != nil || !slices.Equal(again, values) {
			t.Errorf("%v became %v, %v", values, again, err)
		}
	})
}
