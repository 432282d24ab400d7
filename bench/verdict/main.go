// Command verdict measures the default verdict: how many copies it matches,
// and how many strangers it matches at each false-match probability that it claims.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/strangers"
)

var draws = flag.Int("draws", 5, "how often each set is stored, under other ids and so with another sample")

// claims are the false-match probabilities at which strangers are counted.
var claims = []float64{0.1, 0.01, 0.001}

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	rows, err := allRows(rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		return err
	}
	server, err := harness.Start(ctx, 0)
	if err != nil {
		return err
	}
	defer server.Stop()
	table := harness.NewTable("The default verdict",
		"Stored", "Copies matched", "Worst draw", "Strangers at a claim of 10%", "1%", "0.1%", "Worst draw at 1%")
	for _, r := range rows {
		cells, err := r.measure(ctx, server)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		table.Row(cells...)
	}
	return timeVerdict(ctx, server)
}

// row is a line of the table, which is the mean of its sets.
type row struct {
	name string
	sets []strangers.Set
}

func (r row) measure(ctx context.Context, server *harness.Server) ([]string, error) {
	var copies []float64
	others := make([][]float64, len(claims))
	for _, set := range r.sets {
		for draw := range *draws {
			path, err := store(ctx, server, "verdict", set, draw)
			if err != nil {
				return nil, err
			}
			share, err := shareMatched(ctx, server, path, set.Copies, "")
			if err != nil {
				return nil, err
			}
			copies = append(copies, share)
			for i, claim := range claims {
				options := fmt.Sprintf(`,"max_false_match":%v`, claim)
				share, err := shareMatched(ctx, server, path, set.Strangers, options)
				if err != nil {
					return nil, err
				}
				others[i] = append(others[i], share)
			}
		}
	}
	cells := []string{r.name, percent(stat.Mean(copies, nil)), percent(slices.Min(copies))}
	for _, shares := range others {
		cells = append(cells, percent(stat.Mean(shares, nil)))
	}
	return append(cells, percent(slices.Max(others[1]))), nil
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// store makes a network of the set's codes, in place of any of that name.
func store(
	ctx context.Context, server *harness.Server, name string, set strangers.Set, draw int,
) (path string, err error) {
	path = "/v1/networks/" + name
	_, _ = server.JSON(ctx, http.MethodDelete, path, "") // there is none the first time
	settings := fmt.Sprintf(`{"length":%d,"kind":%q}`, len(set.Stored[0]), set.Kind)
	if _, err := server.JSON(ctx, http.MethodPut, path, settings); err != nil {
		return "", err
	}
	var file strings.Builder
	for i, code := range set.Stored {
		fmt.Fprintf(&file, `{"id":"%d-%d",%s}`+"\n", draw, i, spell(code))
	}
	_, err = server.Do(ctx, http.MethodPut, path+"/codes", "application/x-ndjson", strings.NewReader(file.String()))
	return path, err
}

func shareMatched(
	ctx context.Context, server *harness.Server, path string, probes [][]float64, options string,
) (float64, error) {
	type answer struct {
		Results []struct {
			Outcome string `json:"outcome"`
		} `json:"results"`
	}
	spelt := make([]string, len(probes))
	for i, probe := range probes {
		spelt[i] = "{" + spell(probe) + "}"
	}
	body := `{"probes":[` + strings.Join(spelt, ",") + `]` + options + `}`
	got, err := harness.Decode[answer](server.JSON(ctx, http.MethodPost, path+"/recall/batch", body))
	matched := 0
	for _, result := range got.Results {
		if result.Outcome != "no_match" {
			matched++
		}
	}
	return float64(matched) / float64(len(probes)), err
}

// spell writes a pattern's field: hex if it is all ±1, and otherwise values.
func spell(values []float64) string {
	binary := pattern.Shape{Length: len(values), Kind: pattern.Binary}
	if signs, _, err := (pattern.Spelling{Values: values}).Code(binary); err == nil {
		return fmt.Sprintf(`"hex":"%s"`, signs.AppendHex(nil, len(values)))
	}
	text := []byte(`"values":[`)
	for _, value := range values {
		if math.IsNaN(value) {
			text = append(text, "null,"...)
		} else {
			text = append(strconv.AppendFloat(text, value, 'g', 6, 64), ',')
		}
	}
	return string(text[:len(text)-1]) + "]"
}
