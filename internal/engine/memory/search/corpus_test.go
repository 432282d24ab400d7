package search

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv"
)

func readCorpus(t *testing.T, name string, length int) []bank.Code {
	t.Helper()
	text, err := os.ReadFile(testenv.Data(t, "codes/"+name))
	if err != nil {
		t.Fatal(err)
	}
	var codes []bank.Code
	for i, line := range strings.Fields(string(text)) {
		c := bank.Code{ID: strconv.Itoa(i), Bits: pattern.NewBits(length)}
		if err := pattern.ParseHex(c.Bits, length, line[strings.IndexByte(line, ',')+1:]); err != nil {
			t.Fatal(err)
		}
		codes = append(codes, c)
	}
	return codes
}

func TestSearchOfRealCodes(t *testing.T) {
	for _, tc := range []struct {
		codes, probes string
		length        int
	}{
		{"tag36h11.hex", "tag36h11.hex", 36},
		{"font8x8.csv", "font8x8.csv", 64},
		{"pdq-haystack.hex", "pdq-needles.hex", 256},
		{"video-original.csv", "video-small-logo.csv", 256},
		{"video-original.csv", "video-unrelated.csv", 256},
	} {
		t.Run(tc.probes, func(t *testing.T) {
			t.Parallel()
			rng, shape, codes := seeded(1), binaryShape(tc.length), readCorpus(t, tc.codes, tc.length)
			s := newModel(t, shape, codes).Snapshot()
			var probes []pattern.Probe
			for i, c := range readCorpus(t, tc.probes, tc.length) {
				probes = append(probes, exactProbe(c))
				if i%100 == 0 {
					checkSearches(t, s, codes, probesLike(rng, shape, c)...)
				}
			}
			q := Query{TopK: 5}
			results, err := Search(t.Context(), s, probes, q)
			if err != nil {
				t.Fatal(err)
			}
			for i, probe := range probes {
				wantHits(t, results[i], q.applyTo(bruteForce(t, shape, codes, probe)), q)
			}
		})
	}
}
