package codefile_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/ram"
)

var (
	threeValues = pattern.Shape{Length: 3, Kind: pattern.Analogue}
	eightValues = pattern.Shape{Length: 8, Kind: pattern.Analogue}
	twelveBits  = pattern.Shape{Length: 12, Kind: pattern.Binary}
)

// readAs returns a file's codes as "id pattern metadata", with ? for an id that was made up.
func readAs(with reader, shape pattern.Shape, file string) (string, error) {
	var codes []string
	err := with(strings.NewReader(file), shape, func(code bank.Code) error {
		spelt := fmt.Sprint(code.Values)
		if code.Values == nil {
			spelt = string(code.Bits.AppendHex(nil, shape.Length))
		}
		if len(code.ID) == 36 {
			code.ID = "?"
		}
		codes = append(codes, strings.TrimSpace(fmt.Sprintf("%s %s %s", code.ID, spelt, code.Metadata)))
		return nil
	})
	return strings.Join(codes, "; "), err
}

func TestTablesOfNumbers(t *testing.T) {
	const (
		unnamed  = "? [0.5 -1 2]; ? [1 0 0.25]"
		named    = "a [0.5 -1 2]; b [1 0 0.25]"
		numbered = "0 [0.5 -1 2]; 1 [1 0 0.25]"
	)
	for file, want := range map[string]string{
		"0.5,-1,2\n1,0,.25\n": unnamed,
		"# x y z\n5.0e-01 -1.0e+00 2.0e+00\n 1.0e+00  0.0e+00 2.5e-01\n": unnamed,
		"x\ty\tz\r\n0.5\t-1\t2\r\n\r\n1\t0\t0.25\r\n":                    unnamed,
		"Vectors, 2026\n,,,\n,0.5,-1,2\n,1,0,0.25\n":                     unnamed,
		"a,0.5,-1,2\nb,1,0,0.25":                                         named,
		"a 0.5 -1 2\nb 1 0 0.25":                                         named,
		"Vectors\nID;x;y;z\na;0,5;-1;2\nb;1;0;0,25\n":                    named,
		"0,1,2,id\n0.5,-1,2,a\n1,0,0.25,b\n":                             named,
		"id,values\na,\"[0.5, -1, 2]\"\nb,1 0 0.25\n":                    named,
		"id,embedding\na,\"[ 0.5 -1.\n 2. ]\"\nb,\"{1,0,0.25}\"\n":       named,
		"a\t[0.5,-1,2]\nb\t[1,0,0.25]\n":                                 named,
		"id,float32\na,AAAAPwAAgL8AAABA\nb,AACAPwAAAAAAAIA+\n":           named,
		",0,1,2\n0,0.5,-1,2\n1,1,0,0.25\n":                               numbered,
		",1,2,3\na,0.5,-1,2\nb,1,0,0.25\n":                               named,
		"sep=;\na;0,5;-1;2\nb;1;0;0,25\n":                                named,
		",1,2,3\n,4,5,6\n":                                               "? [1 2 3]; ? [4 5 6]",
		"0,0.5,-1,2\n1,1,0,0.25\n":                                       numbered,
		"id,400,410,420\na,0.5,−1,2\nb,1,0,0.25\n":                       named,
		"id,x1,x10,x2\na,0.5,2,-1\nb,1,0.25,0\n":                         named,
		"id,x,y,z\na,0.5,-1,2\nb,1,0,0.25\nTotal,1.5,-1,2.25\n":          named,
		"a,0.5,-1,2\nb,1,0,0.25\ntotal,1,2,3\n":                          named + "; total [1 2 3]",
		"0,1,2\n":                                                        "? [0 1 2]",
		"0,1,2\n0.5,-1.0,2.0\n1.0,0.0,0.25\n":                            unnamed,
		"\"x\" \"y\" \"z\"\n\"a\" 0.5 -1 2\n\"b\" 1 0 0.25\n":            named,
		"\"a\" 0.5 -1 2\n\"b\"\t1 0 0.25\n":                              named,
		"\"\",\"x\",\"y\",\"z\"\n\"a\",0.5,-1,2\n\"b\",1,0,0.25\n":       named,
		"a,[0.5, -1, 2]\nb,[ 1.   0.\n 0.25]\n":                          named,
		"[[ 0.5 -1.   2. ]\n [ 1.   0.   0.25]]\n":                       unnamed,
		"a,\"2,500\",1,2\nb,0.5,\"1,234.5\",\"1,000,000\"\n":             "a [2500 1 2]; b [0.5 1234.5 1e+06]",
		"a;2,500;1;2\nb;0,5;1.234,5;2.500\n":                             "a [2.5 1 2]; b [0.5 1234.5 2500]",
		"a,2.500,1.250,2.125\n":                                          "a [2.5 1.25 2.125]",
		"id,x,y,z,note\na,0.5,-1,2,\nb,1,0,0.25\n":                       named,
		"id,n,x,y,z\na,7,1,2,3\nb,i,1,2,3\nc,j,1,2,3\n":                  `a [1 2 3] {"n":"7"}; b [1 2 3] {"n":"i"}; c [1 2 3] {"n":"j"}`,
		"id,hash,x,y,z\na,f,1,2,3\n":                                     `a [1 2 3] {"hash":"f"}`,
		"label,p1,p2,p3\n7,0.5,-1,2\n":                                   `? [0.5 -1 2] {"label":"7"}`,
		"id,x,y,z,note\na,0.5,-1,2,fine\n":                               `a [0.5 -1 2] {"note":"fine"}`,
		"id,hex,x,y,z\na,5,1,2,3\n":                                      `a [1 -1 1] {"x":"1","y":"2","z":"3"}`,
	} {
		if got, err := readAs(readTable, threeValues, file); err != nil || got != want {
			t.Errorf("%q: got %s, %v", file, got, err)
		}
	}
	for file, want := range map[string]string{
		"id,integer\na,180\nb,-1\nc,4095\n":                            "a 0b4; b fff; c fff",
		"id,hex,integer,values\na,0b4,1,2\n":                           `a 0b4 {"integer":"1","values":"2"}`,
		"id,hash,w,h,kb\na,0b4,1,2,3\n":                                `a 0b4 {"h":"2","kb":"3","w":"1"}`,
		"id,hash\na,4095\nb,180\nc,-1\n":                               "a fff; b 0b4; c fff",
		",file,hash\n0,a.png,0b4\n":                                    `0 0b4 {"file":"a.png"}`,
		"a,0,0,0,0,1,0,1,1,0,1,0,0\n":                                  "a 0b4",
		"0,1,2,3,4,5,6,7,8,9,10,11\n-1,-1,-1,-1,1,-1,1,1,-1,1,-1,-1\n": "? 0b4",
	} {
		if got, err := readAs(readTable, twelveBits, file); err != nil || got != want {
			t.Errorf("%q: got %s, %v", file, got, err)
		}
	}
}

func TestBadNumbersNameTheirCause(t *testing.T) {
	for _, c := range []struct {
		shape       pattern.Shape
		file, cause string
	}{
		{threeValues, "id,x0,x1,x2\na,1,n/a,3\nb,1,2,3\n", `line 2: has "n/a"`},
		{threeValues, "a,1,n/a,3\nb,1,2,3\n", `line 1: has "n/a"`},
		{threeValues, "1,2,3\n1,2\n", "line 2: has no number in column 3"},
		{threeValues, "1,2,3\n1,2,3,4\n", "line 2: has more cells"},
		{threeValues, "1,2,3\n1,nan,3\n", `line 2: has "nan" in column 2`},
		{threeValues, "0.5,2,3,4\n", "has 4 numbers, but the network's length is 3"},
		{threeValues, "a,b,c,d\n1,2,3,4\n", "has 4 numbers"},
		{threeValues, "id,values\na,[1 2 ... 3]\n", `"..."`},
		{threeValues, "a,\"2,500\",1,2\n", `"2,500" in line 1, column 2 could be`},
		{threeValues, "a;2.500;1;2\n", `"2.500" in line 1, column 2 could be`},
		{threeValues, "a;0.5;1;2\nb;1;0,5;2\n", `line 2: has "0,5" in column 3, but also "0.5" in line 1`},
		{threeValues, "a,\"2,500\",1,2\n" + strings.Repeat("b,1,2,3\n", 50) + "c,0.5,1,2\n", `"2,500" in line 1`},
		{threeValues, "id,a,b,c,year\nr,1,,3,2020\ns,1,2,3,2021\n", "line 2 has no number in column 3"},
		{threeValues, "id,a,b,c,year\nr,1,,3,2020\n", `line 2: has no number in column 3 ("b")`},
		{threeValues, "id,a,b,c,d\n" + strings.Repeat("r,1,2,3,\n", 50) + "s,1,2,3,4\n", `line 2: has no number in column 5`},
		{threeValues, "id,a,b,c,year\nr,1,$2,3,2020\n", `line 2: has no number in column 3 ("b")`},
		{threeValues, "id,x,y,z\na,,,\nb,1,2,3\n", "line 2: has no number in column 2"},
		{threeValues, "x,y,z,note\n,,,fine\n1,2,3,fine\n", "line 2: has no number in column 1"},
		{threeValues, "id,vector\na,\nb,[1 2 3]\n", "line 2: has no code in column 2"},
		{threeValues, "id,hash,a,b,c,d\nr,5,1,2,3,4\n", "has 5 numbers"},
		{threeValues, "id,x,y,z\na,1,,3\nb,1,2,3\n", "line 2: has no number in column 3"},
		{threeValues, "id,x,y,z\na,1,2,\n", "line 2: has no number in column 4"},
		{threeValues, "id,x,y,z,note\na,1,NaN,3,fine\n", `line 2: has "NaN" in column 3`},
		{threeValues, "x,y,z\nNA,NA,NA\n1,2,3\n", `line 2: has "NA" in column 1`},
		{threeValues, "NaN,2,3\n1,2,3\n", `line 1: has "NaN" in column 1`},
		{threeValues, ",2,3\n1,2,3\n", "line 1: has no number in column 1"},
		{threeValues, ",2,3\n", "line 1: has no number in column 1"},
		{threeValues, "1,2,\n1,2,3\n", "line 1: has no number in column 3"},
		{threeValues, "a,1,2,\nb,1,2,3\n", "line 1: has no number in column 4"},
		{threeValues, "a,,,\n\nb,1,2,3\n7,1,2,\n", "line 4: has no number in column 4"},
		{threeValues, "a,,,\nb,1,2,3\n", "line 1: has no number in column 2; if it is a title"},
		{threeValues, "id,x,y,z\na,5%,6%,7%\nb,1,2,3\n", `line 2: has "5%" in column 2`},
		{threeValues, "id,x,y,z\na,inf,inf,inf\nb,1,2,3\n", `line 2: has "inf" in column 2`},
		{threeValues, ",0,1,2\n", "empty"},
		{threeValues, ",400,410,420\na,1,2,3\n", "line 1: has nothing in column 1"},
		{eightValues, "0,1,2,3,4,5,6,7\n", "empty"},
		{eightValues, "1,2,3,4,5,6,7,8\n0.5,1,1,1,1,1,1,1\n", "line 1: counts up from 1"},
		{threeValues, "0,1,2\n3,4,5\n", "line 1: counts up from 0"},
		{threeValues, "a,0,1,2\nb,0.5,4,5\n", "line 1: counts up from 0"},
		{threeValues, "1,2,3,4\n0.5,2,3,4\n", `line 2: has 4 numbers`},
		{twelveBits, "id,hash\na,4095\nb,0b4\n", "line 3"},
		{twelveBits, "id,hash\na,180\nb,95\n", "line 3"},
		{twelveBits, "a,-1234\n", "integer"},
		{twelveBits, "a,4000\n", "integer"},
		{twelveBits, "integer\n4096\n", "does not fit"},
		{twelveBits, "integer\n-2049\n", "does not fit"},
		{twelveBits, "integer\n180.0\n", "floating point"},
		{twelveBits, "integer\n1.8E+02\n", "spreadsheet"},
		{pattern.Shape{Length: 32, Kind: pattern.Binary}, "a,1,200,3,4\n", "a hash's bytes"},
	} {
		_, err := readAs(readTable, c.shape, c.file)
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q: got %v, want %q", c.file, err, c.cause)
		}
	}
}

// npy returns a file as numpy.save writes it, of items in an order of bytes.
func npy[T any](descr, shape string, fortran bool, items ...T) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }",
		descr, map[bool]string{false: "False", true: "True"}[fortran], shape)
	header += strings.Repeat(" ", 63-(10+len(header))%64) + "\n"
	file := bytes.NewBuffer(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))))
	file.WriteString(header)
	order := binary.ByteOrder(binary.LittleEndian)
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	if err := binary.Write(file, order, items); err != nil {
		panic(err)
	}
	return file.String()
}

func arrayReader(t testing.TB) reader {
	return func(r io.Reader, shape pattern.Shape, sink codefile.Sink) error {
		into := codefile.Codes(shape, sink)
		into.FirstID = 9
		return codefile.ReadArray(t.Context(), r, into)
	}
}

func TestArrays(t *testing.T) {
	const values, bits = "9 [0.5 -1 2]; 10 [1 0 0.25]", "9 0b4"
	zerosAndOnes := []uint8{0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0}
	for i, c := range []struct {
		shape      pattern.Shape
		file, want string
	}{
		{threeValues, npy[float32]("<f4", "2, 3", false, 0.5, -1, 2, 1, 0, 0.25), values},
		{threeValues, npy[float32](">f4", "2, 3", false, 0.5, -1, 2, 1, 0, 0.25), values},
		{threeValues, npy("<f8", "2, 3", true, 0.5, 1, -1, 0, 2, 0.25), values},
		{threeValues, npy[uint16]("<f2", "2, 3", false, 0x3800, 0xbc00, 0x4000, 0x3c00, 0x8000, 0x3400), values},
		{threeValues, npy[int8]("|i1", "1, 3", false, -128, 0, 127), "9 [-128 0 127]"},
		{threeValues, npy[uint8]("|u1", "1, 3", false, 255, 0, 1), "9 [255 0 1]"},
		{threeValues, npy("|b1", "1, 3", false, true, false, true), "9 [1 -1 1]"},
		{twelveBits, npy("|b1", "1, 12", false, zerosAndOnes...), bits},
		{twelveBits, npy("|u1", "1, 12", false, zerosAndOnes...), bits},
		{twelveBits, npy[uint8]("|u1", "1, 2", false, 0x0b, 0x40), bits},
		{twelveBits, npy[uint64]("<u8", "3,", false, 180, 4095, 1), bits + "; 10 fff; 11 001"},
		{twelveBits, npy[int64]("<i8", "2, 1", false, 180, -1), bits + "; 10 fff"},
	} {
		if got, err := readAs(arrayReader(t), c.shape, c.file); err != nil || got != c.want {
			t.Errorf("array %d: got %s, %v", i, got, err)
		}
	}
}

func TestBadArraysNameTheirCause(t *testing.T) {
	good := npy[float32]("<f4", "1, 3", false, 1, 2, 3)
	for file, cause := range map[string]string{
		"":                 "not a .npy file",
		"PK\x03\x04":       "numpy.savez",
		good[:40]:          "cut short",
		good[:len(good)-1]: "cut short",
		good + good:        "only one array",
		npy[float32]("<f4", "3,", false, 1, 2, 3):                "reshape",
		npy[float32]("<f4", "1, 1, 3", false, 1, 2, 3):           "reshape",
		npy[float32]("<f4", "0, 3", false):                       "empty",
		npy[float32]("<f4", "1, 2", false, 1, 2):                 "2 columns",
		npy[float32]("<f4", "99999999999999999999, 3", false):    "at most",
		npy[uint16]("<f2", "2, 3", false, 1, 1, 1, 1, 0x7c00, 1): "row 1: has a value that is not a finite",
		npy[uint8]("|O", "1, 3", false):                          "numpy.stack",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff":                      "header is longer",
	} {
		_, err := readAs(arrayReader(t), threeValues, file)
		if fault.KindOf(err) == fault.Internal || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.90q: got %v, want %q", file, err, cause)
		}
	}
}

func TestOneCodeIsNotTakenForAnArrayOfHashes(t *testing.T) {
	for _, file := range []string{
		npy[int64]("<i8", "12,", false, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0),
		npy[int64]("<i8", "2,", false, 0x0b, 0x40),
		npy[uint8]("|u1", "2,", false, 0x0b, 0x40),
	} {
		if _, err := readAs(arrayReader(t), twelveBits, file); !strings.Contains(fmt.Sprint(err), "reshape(1, -1)") {
			t.Errorf("%.70q: got %v", file, err)
		}
	}
}

func TestProbesAsPeopleTypeThem(t *testing.T) {
	fourBits := pattern.Shape{Length: 4, Kind: pattern.Binary}
	for _, c := range []struct {
		shape                pattern.Shape
		spelling, file, want string
	}{
		{fourBits, "", "b", " [1 -1 1 1]"},
		{fourBits, "", "x,10?1\ny,0001", "x [1 -1 0 1]y [-1 -1 -1 1]"},
		{fourBits, "", "x,1???", "x [1 0 0 0]"},
		{fourBits, "", "1 0 null 1", " [1 -1 0 1]"},
		{fourBits, "", "[0.5, null, -1, 0]", " [0.5 0 -1 0]"},
		{fourBits, "", "1,0,0,1\n-1,0,1,1", "0 could mean"},
		{fourBits, "integer", "x,-5\ny,7", "x [1 -1 1 1]y [-1 1 1 1]"},
		{fourBits, "integer", "id,hash\nx,11", "x [1 -1 1 1]"},
		{fourBits, "base64", "x;sA==", "x [1 -1 1 1]"},
		{fourBits, "hex", "9", " [1 -1 -1 1]"},
		{threeValues, "float32", "x,AAAAPwAAgL8AAABA", "x [0.5 -1 2]"},
		{threeValues, "values", "0.5 -1 2", " [0.5 -1 2]"},
		{threeValues, "", "name,x,y,z\na,0.5,NaN,2\nb,1,2,3", " [0.5 0 2] [1 2 3]"},
		{threeValues, "", "[ 0.5 -1.\n  2. ]", " [0.5 -1 2]"},
		{threeValues, "", "a,1,2,3\nb,1,2", "line 2: has no number in column 4"},
	} {
		var got strings.Builder
		err := codefile.ReadTable(strings.NewReader(c.file), c.spelling,
			codefile.Probes(c.shape, func(name string, probe pattern.Probe) error {
				fmt.Fprint(&got, name, " ", probe.Numbers(c.shape.Length))
				return nil
			}))
		if err == nil && got.String() != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q and %v, want %q", c.file, got.String(), err, c.want)
		}
	}
}

func FuzzNumberReaders(f *testing.F) {
	for _, seed := range []string{
		npy[float32]("<f4", "1, 3", true, 1, 2, 3),
		npy[uint8]("|u1", "1, 2", false, 1, 0), ",0,1,2\n0,1,2,3\n", "id,v\na,[1 2 3]\n",
		"id;a;b;c;d\nr;1.234,5;NA;2,500;x\n", "\"x\" \"y\"\n\"a\" [1\n2]\n", "a,1?0\n", npy[int64]("<i8", "2,", false, 1, -1),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		limited := func(r io.Reader, shape pattern.Shape, sink codefile.Sink) error {
			return codefile.ReadArray(ram.NewContext(t.Context(), ram.NewAccount(1<<20).NewHold()), r, codefile.Codes(shape, sink))
		}
		probes := func(r io.Reader, shape pattern.Shape, _ codefile.Sink) error {
			spelling := append(codefile.Spellings, "", "", "")[len(file)%9]
			return codefile.ReadTable(r, spelling, codefile.Probes(shape, func(string, pattern.Probe) error { return nil }))
		}
		for _, with := range []reader{readTable, limited, probes} {
			for _, shape := range []pattern.Shape{threeValues, twelveBits, {Length: 1, Kind: pattern.Analogue}} {
				if _, err := readAs(with, shape, file); err != nil && fault.KindOf(err) == fault.Internal {
					t.Errorf("not the caller's fault: %v", err)
				}
			}
		}
	})
}
