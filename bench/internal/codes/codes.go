// Package codes makes the small binary networks that suites recall from.
package codes

import (
	"context"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"

	"github.com/engram/engram/bench/internal/harness"
)

// Random returns codes in hex. The length is a multiple of 8.
func Random(rng *rand.Rand, count, length int) []string {
	codes := make([]string, count)
	packed := make([]byte, length/8)
	for i := range codes {
		for b := range packed {
			packed[b] = byte(rng.Uint32())
		}
		codes[i] = hex.EncodeToString(packed)
	}
	return codes
}

// Damaged returns count probes: each code in turn, with a share of its bits flipped.
func Damaged(rng *rand.Rand, codes []string, count int, share float64) []string {
	probes := make([]string, count)
	for i := range probes {
		digits := []byte(codes[i%len(codes)])
		for _, t := range rng.Perm(4 * len(digits))[:int(share*float64(4*len(digits))+0.5)] {
			const alphabet = "0123456789abcdef"
			digits[t/4] = alphabet[strings.IndexByte(alphabet, digits[t/4])^8>>(t%4)]
		}
		probes[i] = string(digits)
	}
	return probes
}

// Store makes a network of the codes, whose ids are their numbers, and returns its path.
func Store(ctx context.Context, server *harness.Server, name string, codes []string) (string, error) {
	path := "/v1/networks/" + name
	if _, err := server.JSON(ctx, http.MethodPut, path, fmt.Sprintf(`{"length":%d}`, 4*len(codes[0]))); err != nil {
		return "", err
	}
	var file strings.Builder
	file.WriteString("id,hex\n")
	for i, code := range codes {
		fmt.Fprintf(&file, "%d,%s\n", i, code)
	}
	_, err := server.Do(ctx, http.MethodPut, path+"/codes", "text/csv", strings.NewReader(file.String()))
	return path, err
}

// Batch returns the body of a batch of probes. Each option has a comma before it.
func Batch(probes []string, options string) string {
	return `{"probes":[{"hex":"` + strings.Join(probes, `"},{"hex":"`) + `"}]` + options + `}`
}
