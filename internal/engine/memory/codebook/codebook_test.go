package codebook

import (
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/limits"
)

func checkOrthogonal(t *testing.T, length, count int) {
	t.Helper()
	codes, err := New(t.Context(), length, count)
	if err != nil || len(codes) != count {
		t.Fatalf("length %d: got %d codes and %v, want %d", length, len(codes), err, count)
	}
	for i, code := range codes {
		for j, other := range codes[:i] {
			if distance := code.Distance(other); 2*distance != length {
				t.Fatalf("length %d: codes %d and %d differ in %d bits", length, j, i, distance)
			}
		}
	}
}

func TestEveryShortLengthIsOrthogonalOrKnownToBeOutOfReach(t *testing.T) {
	// The multiples of 4 that need other constructions, such as Williamson's.
	outOfReach := []int{92, 116, 156, 172, 184, 188, 232, 236, 260, 268, 292, 324, 356, 372, 376}
	for length := 1; length <= 400; length++ {
		if length > 2 && length%4 != 0 || slices.Contains(outOfReach, length) {
			if Check(length, 1) == nil {
				t.Errorf("length %d is accepted", length)
			}
			continue
		}
		checkOrthogonal(t, length, length)
	}
}

func TestLongCodesAreOrthogonal(t *testing.T) {
	checkOrthogonal(t, 1024, 1024)
	checkOrthogonal(t, 1904, 1904) // 28 × 68, and no power of two times a Paley order
	for _, length := range []int{2188, 4096, 19684, 31252, limits.Length} {
		checkOrthogonal(t, length, 40)
	}
}

func TestNoProductOfThreeCodesIsNearAnother(t *testing.T) {
	for _, length := range []int{64, 196, 252, 256} {
		codes, err := New(t.Context(), length, 16)
		if err != nil {
			t.Fatal(err)
		}
		for n := range 1 << 16 {
			a := n & 15
			b := n >> 4 & 15
			c := n >> 8 & 15
			d := n >> 12
			if a >= b || b >= c || c >= d {
				continue
			}
			product := slices.Clone(codes[a])
			for w := range product {
				product[w] ^= codes[b][w] ^ codes[c][w]
			}
			if distance := product.Distance(codes[d]); min(distance, length-distance) < length/5 {
				t.Fatalf("length %d: the product of codes %d, %d and %d is %d bits from code %d",
					length, a, b, c, distance, d)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		length, count int
		want          string
	}{
		{92, 4, "88 and 96"},
		{250, 4, "248 and 252"},
		{3, 1, "2 and 4"},
		{limits.Length - 1, 1, "and 65536"},
		{0, 1, "length"},
		{limits.Length + 4, 1, "length"},
		{16, 17, "count"},
		{16, 0, "count"},
		{limits.Length, limits.Length, "limit"},
	} {
		if err := Check(c.length, c.count); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d codes of %d bits: got %v, want %q in it", c.count, c.length, err, c.want)
		}
	}
}
