// Command paper tests the claims of the matched-filter paper through the API,
// and rewrites the tables and plots of docs/models.md. Everything is seeded, so
// the page changes only when the models do.
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/bench/internal/harness"
)

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	server, err := harness.Start(ctx, 0)
	if err != nil {
		return err
	}
	defer server.Stop()
	docs := filepath.Join(harness.Root(), "docs")
	page, err := os.ReadFile(filepath.Join(docs, "models.md"))
	if err != nil {
		return err
	}

	l := &lab{ctx: ctx, server: server}
	text := string(page)
	for _, experiment := range []struct {
		name string
		run  func() string
	}{
		{"models", l.models}, {"diagonal", l.diagonal}, {"energy", l.energy}, {"orthogonal", l.orthogonal},
		{"gain", l.processingGain}, {"gate", l.gate}, {"thresholds", l.thresholds}, {"mixtures", l.mixtures},
		{"capacity", l.capacity}, {"glyphs", l.glyphs},
	} {
		result := experiment.run()
		if l.err != nil {
			return fmt.Errorf("%s: %w", experiment.name, l.err)
		}
		fmt.Printf("\n### %s\n\n%s", experiment.name, result)
		text, err = replace(text, experiment.name, result)
		if err != nil {
			return err
		}
	}
	if err := draw(ctx, l.plots, docs); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(docs, "models.md"), []byte(text), 0o644)
}

// replace puts a result between its markers in the page.
func replace(page, name, result string) (string, error) {
	opening := "<!-- bench/paper: " + name + " -->\n"
	closing := "<!-- end -->"
	before, rest, opened := strings.Cut(page, opening)
	_, after, closed := strings.Cut(rest, closing)
	if !opened || !closed {
		return "", fmt.Errorf("docs/models.md lacks the markers of %s", name)
	}
	return before + opening + result + closing + after, nil
}

// plot is a row of panels, as plot.py takes it.
type plot struct {
	File   string  `json:"file"`
	Panels []panel `json:"panels"`
}

type panel struct {
	Title  string  `json:"title"`
	XLabel string  `json:"x_label"`
	YLabel string  `json:"y_label"`
	Curves []curve `json:"curves"`
}

type curve struct {
	Label string    `json:"label"`
	X     []float64 `json:"x"`
	Y     []float64 `json:"y"`
}

func (c *curve) add(x, y float64) { c.X, c.Y = append(c.X, x), append(c.Y, y) }

// plot notes a plot to be drawn, and returns the Markdown that shows it.
func (l *lab) plot(name, description string, panels ...panel) string {
	file := "images/models-" + name + ".svg"
	l.plots = append(l.plots, plot{File: file, Panels: panels})
	return fmt.Sprintf("![%s](%s)\n", description, file)
}

func draw(ctx context.Context, plots []plot, docs string) error {
	input, err := json.Marshal(plots)
	if err != nil {
		return err
	}
	plotter := harness.Python(ctx, 0, "paper/plot.py", docs)
	plotter.Stdin = bytes.NewReader(input)
	return plotter.Run()
}

// table is Markdown, built row by row.
type table struct{ strings.Builder }

func newTable(columns ...string) *table {
	t := &table{}
	t.row(columns...)
	t.WriteString(strings.Repeat("|---", len(columns)) + "|\n")
	return t
}

func (t *table) row(cells ...string) { t.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
