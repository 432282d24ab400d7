package pattern_test

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/testenv/property"
)

func spelling(text string) (s pattern.Spelling, err error) {
	err = jsonio.Unmarshal([]byte(text), &s)
	return s, err
}

// The oracle is math/big: a pattern's bits are a number written in binary.
func TestEverySpellingGivesTheSameBits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		symbols := rapid.StringOfN(rapid.RuneFrom([]rune("01")), 1, 300, -1).Draw(t, "bits")
		length := len(symbols)
		number, _ := new(big.Int).SetString(symbols, 2)
		hex := fmt.Sprintf("%0*x", (length+3)/4, number)
		packed := new(big.Int).Lsh(number, uint(-length&7)).FillBytes(make([]byte, (length+7)/8))
		array := "[" + strings.Join(strings.Split(symbols, ""), ", ") + "]"

		for _, text := range []string{
			`{"bits":"` + symbols + `"}`,
			`{"bits":` + array + `}`,
			`{"values":` + array + `}`,
			`{"values":` + strings.ReplaceAll(array, "0", "-1.0") + `}`,
			`{"hex":"` + hex + `"}`,
			`{"hex":"` + strings.Repeat("0", 20) + strings.ToUpper(hex) + `"}`,
			`{"hex":"0X` + number.Text(16) + `"}`,
			`{"base64":"` + base64.StdEncoding.EncodeToString(packed) + `"}`,
			`{"base64":"` + base64.RawURLEncoding.EncodeToString(packed) + `"}`,
		} {
			s, err := spelling(text)
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			bits, _, err := s.Code(pattern.Shape{Length: length, Kind: pattern.Binary})
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			for position, symbol := range symbols {
				if bits.Get(position) != (symbol == '1') {
					t.Fatalf("%s: position %d is wrong", text, position)
				}
			}
			if bits.Weight() != strings.Count(symbols, "1") {
				t.Fatalf("%s: bits are set past the length", text)
			}
			got := pattern.Spell(length, bits, nil).Hex
			if got != hex {
				t.Fatalf("%s: written back as %s", text, got)
			}
		}
	})
}

func TestProbes(t *testing.T) {
	for _, c := range []struct {
		kind    pattern.Kind
		text    string
		numbers []float64
		known   int
		weighed bool
	}{
		{pattern.Binary, `{"bits":"10?1"}`, []float64{1, -1, 0, 1}, 3, false},
		{pattern.Binary, `{"bits":[true,0,null,1]}`, []float64{1, -1, 0, 1}, 3, false},
		{pattern.Binary, `{"values":[1,-1,0,null]}`, []float64{1, -1, 0, 0}, 2, false},
		{pattern.Binary, `{"values":[1,1,null,1]}`, []float64{1, 1, 0, 1}, 3, false},
		{pattern.Binary, `{"values":[0.5,-2,0,1]}`, []float64{0.5, -2, 0, 1}, 3, true},
		{pattern.Analogue, `{"values":[1,0,null,1]}`, []float64{1, 0, 0, 1}, 3, true},
		{pattern.Analogue, `{"hex":"9"}`, []float64{1, -1, -1, 1}, 4, true},
	} {
		s, _ := spelling(c.text)
		p, err := s.Probe(pattern.Shape{Length: 4, Kind: c.kind})
		if err != nil || !slices.Equal(p.Numbers(4), c.numbers) || p.KnownCount(4) != c.known ||
			(p.Values != nil) != c.weighed {
			t.Errorf("%s to a %s network: got %+v, %v", c.text, c.kind, p, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	binary, analogue := pattern.Shape{Length: 6, Kind: pattern.Binary}, pattern.Shape{Length: 2, Kind: pattern.Analogue}
	probe := func(shape pattern.Shape) func(pattern.Spelling) error {
		return func(s pattern.Spelling) error { _, err := s.Probe(shape); return err }
	}
	code := func(shape pattern.Shape) func(pattern.Spelling) error {
		return func(s pattern.Spelling) error { _, _, err := s.Code(shape); return err }
	}
	output := func(s pattern.Spelling) error { _, err := s.Output(); return err }
	for _, c := range []struct {
		read        func(pattern.Spelling) error
		text, cause string
	}{
		{probe(binary), `{}`, "exactly one"},
		{probe(binary), `{"hex":"00","bits":"000000"}`, "exactly one"},
		{probe(binary), `{"hex":"f"}`, "0x"},
		{probe(binary), `{"hex":"0x"}`, "0 hex digits"},
		{probe(binary), `{"hex":"40"}`, "does not fit"},
		{probe(binary), `{"hex":"100000000000000000"}`, "does not fit"},
		{probe(binary), `{"hex":"0x1g"}`, "character 4 is 'g'"},
		{probe(binary), `{"bits":"0101"}`, "has 4 bits"},
		{probe(binary), `{"bits":"01012?"}`, "character 5"},
		{probe(binary), `{"bits":[0,1,-1]}`, "position 2 is -1"},
		{probe(binary), `{"bits":"??????"}`, "every position is unknown"},
		{probe(binary), `{"base64":"AQ=="}`, "padding"},
		{probe(binary), `{"base64":"AAA="}`, "2 bytes"},
		{probe(binary), `{"values":[0,1,1,0,1,1]}`, "use bits for the first, null for the second"},
		{probe(binary), `{"values":[1e999]}`, "finite"},
		{probe(binary), `{"values":["1,2"]}`, "position 0"},
		{probe(analogue), `{"values":[0,null]}`, "every known value is 0"},
		{code(analogue), `{"values":[0,0]}`, "every known value is 0"},
		{code(analogue), `{"values":[1,null]}`, "only a probe"},
		{code(binary), `{"bits":"01010?"}`, "only a probe"},
		{code(binary), `{"values":[1,0,-1,1,1,1]}`, "all −1 and 1, or all 0 and 1"},
		{output, `{"values":[null]}`, "only a probe"},
		{output, `{"hex":"` + strings.Repeat("f", 16385) + `"}`, "limit"},
	} {
		s, err := spelling(c.text)
		if err == nil {
			err = c.read(s)
		}
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.60s: got %v, want %q", c.text, err, c.cause)
		}
	}
}

func FuzzSpelling(f *testing.F) {
	seeds := []string{`{"hex":"0x1b4"}`, `{"bits":"0110?1"}`, `{"base64":"tA=="}`, `{"values":[1,null,-0.5]}`}
	for _, seed := range seeds {
		f.Add(seed, uint8(8))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		shape := pattern.Shape{Length: int(size) + 1, Kind: pattern.Binary}
		s, _ := spelling(text)
		_, _ = s.Output()
		probe, err := s.Probe(shape)
		if err != nil {
			return
		}
		again, _, err := pattern.Spell(shape.Length, probe.Signs, nil).Code(shape)
		if err != nil || !slices.Equal(again, probe.Signs) {
			t.Errorf("signs %x came back as %x, %v", probe.Signs, again, err)
		}
	})
}

func TestOnlyHexDigitsAreHex(t *testing.T) {
	for c := range 256 {
		for at := range 16 {
			text := []byte("9f9f9f9f9f9f9f9f")
			text[at] = byte(c)
			want, wantErr := strconv.ParseUint(string(text), 16, 64)
			got := pattern.NewBits(64)
			err := pattern.ParseHex(got, 64, string(text))
			if (err == nil) != (wantErr == nil) || err == nil && got[0] != want {
				t.Fatalf("%q: got %x, %v", text, got, err)
			}
		}
	}
}
