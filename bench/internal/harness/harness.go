// Package harness is what the benchmark suites share: a real server in a
// process of its own, peers in Python, and Markdown tables.
package harness

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/engram/engram/internal/testenv"
)

// Main parses the flags and runs a suite. It exits with 1 if the suite fails.
func Main(suite func(ctx context.Context) error) {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := suite(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// Root returns the repository's top folder.
func Root() string { return testenv.Root() }

// Table prints a Markdown table row by row, so that a long suite shows progress.
type Table struct{}

// NewTable prints a heading and the table's column names.
func NewTable(title string, columns ...string) Table {
	fmt.Printf("\n### %s\n\n", title)
	Table{}.Row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
	return Table{}
}

// Row prints one row.
func (Table) Row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// Quantile returns the sample below which a share q of the samples lie.
func Quantile[T cmp.Ordered](samples []T, q float64) T {
	return slices.Sorted(slices.Values(samples))[min(len(samples)-1, int(q*float64(len(samples))))]
}

// Duration writes d with three significant digits.
func Duration(d time.Duration) string {
	unit := time.Nanosecond
	for d >= 1000*unit {
		unit *= 10
	}
	return d.Round(unit).String()
}
