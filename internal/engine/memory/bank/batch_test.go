package bank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

func TestBatchRefusesBadCodes(t *testing.T) {
	good := pattern.Bits{1 << 63}
	for name, tc := range map[string]struct {
		shape pattern.Shape
		code  Code
		want  fault.Kind
	}{
		"no id":         {binaryShape(9), Code{Bits: good}, fault.Invalid},
		"long id":       {binaryShape(9), Code{ID: strings.Repeat("a", limits.IDBytes+1), Bits: good}, fault.Invalid},
		"long metadata": {binaryShape(9), Code{ID: "a", Bits: good, Metadata: make([]byte, limits.MetadataBytes+1)}, fault.Invalid},
		"long output":   {binaryShape(9), Code{ID: "a", Bits: good, Output: make([]byte, maxOutputBytes+1)}, fault.Invalid},
		"no bits":       {binaryShape(9), Code{ID: "a"}, fault.Invalid},
		"stray bit":     {binaryShape(9), Code{ID: "a", Bits: pattern.Bits{1 << 54}}, fault.Invalid},
		"few values":    {analogueShape(2), Code{ID: "a", Values: []float64{1}}, fault.Invalid},
		"zero norm":     {analogueShape(2), Code{ID: "a", Values: []float64{0, math.Copysign(0, -1)}}, fault.Invalid},
		"NaN":           {analogueShape(2), Code{ID: "a", Values: []float64{math.NaN(), 1}}, fault.Invalid},
		"infinity":      {analogueShape(2), Code{ID: "a", Values: []float64{1, math.Inf(-1)}}, fault.Invalid},
	} {
		batch := NewBatch(tc.shape)
		if err := batch.Add(tc.code); fault.KindOf(err) != tc.want || batch.Len() != 0 {
			t.Errorf("%s: got %v, and %d codes", name, err, batch.Len())
		}
	}
}

func TestBatchDropsRepeatsAndRefusesConflicts(t *testing.T) {
	rng, shape := seeded(1), binaryShape(64)
	for _, count := range []int{1, 5, 3000} { // the first two come in order of id
		codes := draw(uniformSource(rng, shape), count)
		batch := batchOf(t, shape, slices.Concat(codes, codes))
		for _, c := range codes {
			for _, other := range []Code{
				{ID: c.ID, Bits: pattern.Bits{^c.Bits[0]}},
				{ID: c.ID, Bits: c.Bits, Output: []byte("{}")},
				{ID: c.ID, Bits: c.Bits, Metadata: []byte("{}")},
			} {
				if err := batch.Add(other); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), c.ID) {
					t.Fatalf("got %v for a second %q", err, c.ID)
				}
			}
		}
		if got := slices.Collect(batch.All()); !slices.EqualFunc(got, newModel(t, shape, codes).sorted(), sameCode) {
			t.Errorf("the packed batch has %d codes, which are not the %d added in order of id", len(got), count)
		}
	}
}

func TestABatchOfManySegmentsKnowsItsRepeatsAndIsTidiedInSteps(t *testing.T) {
	const count = 5 * maxSegmentWeight / limits.MetadataBytes / 2
	shape, metadata := binaryShape(64), make([]byte, limits.MetadataBytes)
	codes := draw(uniformSource(seeded(1), shape), count)
	var ids []string
	for i := range codes {
		codes[i].Metadata = metadata
		if i%3 == 0 {
			ids = append(ids, codes[i].ID)
		}
	}
	batch := batchOf(t, shape, slices.Concat(codes, codes))
	for _, c := range codes {
		if err := batch.Add(Code{ID: c.ID, Bits: c.Bits}); fault.KindOf(err) != fault.Invalid {
			t.Fatalf("got %v for a second %q", err, c.ID)
		}
	}
	if len(batch.segments) != 2 || batch.Len() != count {
		t.Fatalf("%d codes, with %d segments before packing", batch.Len(), len(batch.segments))
	}

	m := newModel(t, shape, codes)
	m.delete(t, ids)
	steps := 0
	for ; m.Tidy(); steps++ {
		wantCodes(t, m.Snapshot(), m.sorted())
	}
	if s := m.Snapshot(); steps == 0 || s.Positions() != s.Len() {
		t.Errorf("after %d steps, %d of %d codes are live", steps, s.Len(), s.Positions())
	}
}

func TestValuesThatFitIn32BitsTakeHalfTheRoom(t *testing.T) {
	rng, shape := seeded(1), analogueShape(101)
	codes := draw(uniformSource(rng, shape), 3000)
	wide := batchOf(t, shape, codes).Bytes()
	for _, c := range codes[:2000] {
		for i, value := range c.Values {
			c.Values[i] = float64(float32(value))
		}
	}
	m := newModel(t, shape, codes)
	if saved := wide - m.Snapshot().LiveBytes(); saved != 2000*101*4 {
		t.Errorf("%d bytes are saved", saved)
	}
	m.delete(t, []string{"c1", "c2999"})
	m.check(t)
	wantRows(t, m.Snapshot(), m.sorted())
}

func TestBatchCopiesWhatItIsGiven(t *testing.T) {
	c := Code{ID: "a", Values: []float64{1, 2}, Metadata: []byte(`{"k":1}`)}
	b, batch := New(analogueShape(2), nil), batchOf(t, analogueShape(2), []Code{c})
	c.Values[0], c.Metadata[5] = 9, '9'
	b.Upsert(batch)
	wantCodes(t, b.Snapshot(), []Code{{ID: "a", Values: []float64{1, 2}, Metadata: []byte(`{"k":1}`)}})
}

func TestSortTexts(t *testing.T) {
	rng := seeded(1)
	for trial := range 200 {
		alphabet := []string{"\x00a", "0123456789", "\x00\x7f\x80\xff"}[trial%3]
		prefix, texts := strings.Repeat("p", rng.IntN(10)), make([]string, rng.IntN(1<<rng.IntN(13)))
		want := make([]uint32, len(texts))
		for i := range texts {
			text := []byte(prefix)
			for range rng.IntN(12) {
				text = append(text, alphabet[rng.IntN(len(alphabet))])
			}
			texts[i], want[i] = string(text), uint32(i)
		}
		slices.SortStableFunc(want, func(a, b uint32) int { return cmp.Compare(texts[a], texts[b]) })
		if got := sortTexts(len(texts), func(i int) string { return texts[i] }); !slices.Equal(got, want) {
			t.Fatalf("trial %d: %d texts are out of order", trial, len(texts))
		}
	}
}
