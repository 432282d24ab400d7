// Command verdict measures the default verdict: how many copies it matches,
// and how many strangers it matches at each false-match probability that it claims.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/strangers"
)

var only = flag.String("only", "", "measure only the rows whose names have this text")

// claims are the false-match probabilities at which strangers are counted.
var claims = []float64{0.1, 0.05, 0.01, 0.001}

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	rng := rand.New(rand.NewPCG(1, 1))
	plain, plainErr := plainRows(rng)
	kept, keptErr := keptRows(ctx, rng)
	if err := errors.Join(plainErr, keptErr); err != nil {
		return err
	}
	server, err := harness.Start(ctx, 0)
	if err != nil {
		return err
	}
	defer server.Stop()
	table := harness.NewTable("The default verdict",
		"Stored", "Copies matched", "At a claim of 5%", "Strangers at a claim of 10%", "5%", "1%", "0.1%", "Worst set at 1%")
	for _, r := range slices.Concat(plain, kept) {
		if !strings.Contains(r.name, *only) {
			continue
		}
		cells, err := r.measure(ctx, server)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		table.Row(cells...)
	}
	return errors.Join(timeVerdict(ctx, server), timeFilters(ctx, server))
}

// row is a line of the table, which is the mean of its sets.
type row struct {
	name string
	sets []strangers.Set
	// similarity is the networks', and hidden has codes that a filter leaves out.
	similarity pattern.Measure
	hidden     [][]float64
}

func (r row) measure(ctx context.Context, server *harness.Server) ([]string, error) {
	copies, others := make([][]float64, len(claims)), make([][]float64, len(claims))
	for _, set := range r.sets {
		path, err := r.store(ctx, server, "verdict", set)
		if err != nil {
			return nil, err
		}
		ofCopies, copiesErr := chances(ctx, server, path, set.Copies, set.CopyGroups)
		ofOthers, othersErr := chances(ctx, server, path, set.Strangers, nil)
		if err := errors.Join(copiesErr, othersErr); err != nil {
			return nil, err
		}
		for i, claim := range claims {
			passes := func(chance float64) bool { return chance <= claim }
			copies[i] = append(copies[i], float64(floats.Count(passes, ofCopies))/float64(len(ofCopies)))
			others[i] = append(others[i], float64(floats.Count(passes, ofOthers))/float64(len(ofOthers)))
		}
	}
	cells := []string{r.name, percent(stat.Mean(copies[2], nil)), percent(stat.Mean(copies[1], nil))}
	for _, shares := range others {
		cells = append(cells, percent(stat.Mean(shares, nil)))
	}
	return append(cells, percent(slices.Max(others[2]))), nil
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// store makes a network of the set's codes, in place of any of that name.
func (r row) store(ctx context.Context, server *harness.Server, name string, set strangers.Set) (path string, err error) {
	path = "/v1/networks/" + name
	_, _ = server.JSON(ctx, http.MethodDelete, path, "") // there is none the first time
	settings := fmt.Sprintf(`{"length":%d,"kind":%q`, len(set.Stored[0]), set.Kind)
	switch {
	case r.similarity != pattern.Correlation:
		settings += fmt.Sprintf(`,"measure":%q`, r.similarity)
	case r.hidden != nil:
		settings += `,"defaults":{"filter":{"tenant":1}}`
	case set.Groups != nil:
		settings += `,"defaults":{"group_by":"group"}`
	}
	if _, err := server.JSON(ctx, http.MethodPut, path, settings+"}"); err != nil {
		return "", err
	}
	var file strings.Builder
	for i, code := range set.Stored {
		group := 0
		if set.Groups != nil {
			group = set.Groups[i]
		}
		fmt.Fprintf(&file, `{"id":"%d",%s,"metadata":{"tenant":1,"group":%d}}`+"\n", i, spell(code), group)
	}
	for i, code := range r.hidden {
		fmt.Fprintf(&file, `{"id":"hidden-%d",%s,"metadata":{"tenant":2}}`+"\n", i, spell(code))
	}
	_, err = server.Do(ctx, http.MethodPut, path+"/codes", "application/x-ndjson", strings.NewReader(file.String()))
	return path, err
}

// chances returns the least max_false_match at which each probe matches. That is
// 0 for an exact copy. If groups are given, it is 1 for a match of another group.
func chances(ctx context.Context, server *harness.Server, path string, probes [][]float64, groups []int) ([]float64, error) {
	type answer struct {
		Results []struct {
			Match *struct {
				Correlation float64 `json:"correlation"`
				Chance      float64 `json:"false_match_probability"`
				Group       int     `json:"group"`
			} `json:"match"`
		} `json:"results"`
	}
	spelt := make([]string, len(probes))
	for i, probe := range probes {
		spelt[i] = "{" + spell(probe) + "}"
	}
	body := fmt.Sprintf(`{"probes":[%s],"max_false_match":%v}`, strings.Join(spelt, ","), claims[0])
	got, err := harness.Decode[answer](server.JSON(ctx, http.MethodPost, path+"/recall/batch", body))
	chances := make([]float64, len(got.Results))
	for i, result := range got.Results {
		switch match := result.Match; {
		case match == nil || groups != nil && match.Group != groups[i]:
			chances[i] = 1
		case match.Correlation < 1 || floats.HasNaN(probes[i]):
			chances[i] = match.Chance
		}
	}
	return chances, err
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
