package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// count is the instructions that a piece of work took.
type count struct {
	work       string
	byFunction map[string]int
}

func (c count) total() (total int) {
	for _, n := range c.byFunction {
		total += n
	}
	return total
}

func (c count) busiest(n int) []string {
	functions := slices.SortedFunc(maps.Keys(c.byFunction), func(a, b string) int {
		return cmp.Compare(c.byFunction[b], c.byFunction[a])
	})
	return functions[:min(n, len(functions))]
}

// trace runs the guest with QEMU logging each block of code as it is translated, and each time it is run.
func trace(ctx context.Context, cpu, guest, only string) ([]count, error) {
	var names bytes.Buffer
	cmd := exec.CommandContext(ctx, "qemu-aarch64",
		"-cpu", cpu, "-d", "in_asm,exec,nochain", "-D", "/dev/fd/3", guest, only)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1")
	cmd.Stdout = &names
	cmd.Stderr = os.Stderr
	log, logWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.ExtraFiles = []*os.File{logWriter}
	if err := errors.Join(cmd.Start(), logWriter.Close()); err != nil {
		return nil, err
	}
	counts, err := readLog(log)
	if err := errors.Join(err, log.Close(), cmd.Wait()); err != nil {
		return nil, err
	}
	works := slices.Collect(strings.Lines(names.String()))
	if len(works) != len(counts) {
		return nil, fmt.Errorf("the log shows %d of %d pieces of work", len(counts), len(works))
	}
	for i, work := range works {
		counts[i].work = strings.TrimSpace(work)
	}
	return counts, nil
}

// Go's scheduler works by the clock, which tracing slows. So of the runtime, only copying and clearing count.
var (
	inRuntime = regexp.MustCompile(`^(runtime\.|internal/runtime/|gogo$)`)
	copying   = regexp.MustCompile(`^runtime\.(memmove|memclr|duff)`)
)

// block is code that runs straight through.
type block struct {
	function           string
	instructions, runs int
}

// readLog returns a count for each time that the guest goes from main.begin to main.end. The log is like this:
//
//	IN: main.end
//	0x000922f0:  d65f03c0  ret
//	Trace 0: 0x7f4e84000200 [0000000001009331/00000000000922f0/00000001/00000200] main.end
func readLog(log io.Reader) (counts []count, _ error) {
	blocks := map[uint64]*block{}
	var translated *block
	lines := bufio.NewScanner(bufio.NewReaderSize(log, 1<<20))
	for lines.Scan() {
		line := lines.Bytes()
		switch {
		case bytes.HasPrefix(line, []byte("Trace")):
			_, rest, _ := bytes.Cut(line, []byte("/"))
			b := blocks[leadingAddress(rest, "/")]
			if b == nil {
				return nil, fmt.Errorf("QEMU did not list the instructions of %s", line)
			}
			b.runs++
			switch b.function {
			case "main.begin":
				takeCount(blocks)
			case "main.end":
				counts = append(counts, takeCount(blocks))
			}
		case bytes.HasPrefix(line, []byte("IN: ")):
			translated = &block{function: string(line[len("IN: "):])}
		case bytes.HasPrefix(line, []byte("0x")):
			address := leadingAddress(line[len("0x"):], ":")
			if translated.instructions == 0 && blocks[address] == nil {
				blocks[address] = translated
			}
			translated.instructions++
		}
	}
	return counts, lines.Err()
}

func leadingAddress(text []byte, end string) uint64 {
	digits, _, _ := bytes.Cut(text, []byte(end))
	address, _ := strconv.ParseUint(string(digits), 16, 64)
	return address
}

// takeCount returns what has run since it was last called.
func takeCount(blocks map[uint64]*block) count {
	c := count{byFunction: map[string]int{}}
	for _, b := range blocks {
		if b.runs > 0 && (!inRuntime.MatchString(b.function) || copying.MatchString(b.function)) {
			c.byFunction[b.function] += b.runs * b.instructions
		}
		b.runs = 0
	}
	return c
}
