// Command arm64 counts the instructions that work takes on arm64, in plain Go
// and with each set of NEON kernels. It needs qemu-aarch64, and times nothing.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
)

var (
	only    = flag.String("only", "", "a regular expression that picks work by its name")
	profile = flag.Int("profile", 0, "how many of the busiest functions to list for each count")
)

// machines are the table's columns. A Raspberry Pi 4 has the Cortex-A72, and Graviton 2 the Neoverse N1.
var machines = []struct{ name, tags, cpu string }{
	{"Plain Go", "purego", "cortex-a72"},
	{"NEON", "", "cortex-a72"},
	{"NEON with SDOT", "", "neoverse-n1"},
}

func main() {
	harness.Main(func(ctx context.Context) error {
		if _, err := exec.LookPath("qemu-aarch64"); err != nil {
			fmt.Println("Skipped: this suite needs qemu-aarch64, from Debian's qemu-user.")
			return nil
		}
		folder, err := os.MkdirTemp("", "engram-arm64-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		guest := filepath.Join(folder, "guest")
		var columns [][]count
		for _, m := range machines {
			if err := build(ctx, guest, m.tags); err != nil {
				return err
			}
			counts, err := trace(ctx, m.cpu, guest, *only)
			if err != nil {
				return fmt.Errorf("%s: %w", m.name, err)
			}
			columns = append(columns, counts)
		}
		report(columns)
		return nil
	})
}

func build(ctx context.Context, program, tags string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-tags", tags, "-o", program, "./arm64/guest")
	cmd.Dir = filepath.Join(harness.Root(), "bench")
	cmd.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

func report(columns [][]count) {
	table := harness.NewTable("Instructions on arm64", "Work", machines[0].name, machines[1].name, machines[2].name)
	for row, plain := range columns[0] {
		cells := []string{plain.work, strconv.Itoa(plain.total())}
		for _, counts := range columns[1:] {
			total := counts[row].total()
			cells = append(cells, fmt.Sprintf("%d (%.1fx fewer)", total, float64(plain.total())/float64(total)))
		}
		table.Row(cells...)
	}
	if *profile == 0 {
		return
	}
	for column, counts := range columns {
		for _, c := range counts {
			table := harness.NewTable(c.work+": "+machines[column].name, "Function", "Instructions")
			for _, function := range c.busiest(*profile) {
				table.Row(function, strconv.Itoa(c.byFunction[function]))
			}
		}
	}
}
