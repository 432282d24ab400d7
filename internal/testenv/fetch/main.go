// Command fetch downloads the public corpora from their makers, and lays them
// out as the tests, the benchmarks and the training read them. It needs FFmpeg.
//
//	go run ./internal/testenv/fetch [-list] [NAME...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram/engram/internal/testenv"
)

const caution = `These downloads have been tested only against stand-ins with their makers' layouts,
and none against its maker. The checksums are those that other projects publish.
Where a corpus is a selection, it differs from the one behind the published figures,
so yours will differ a little.

Not fetched:
  training/speech/commonvoice-*  Common Voice needs an account.
  training/music                 Put some Opus or FLAC files there; training needs at least five.
  codes/pictures-*, codes/pdq-*, gestures/, wav/
                                       The tests that need them skip.

`

func main() {
	list := flag.Bool("list", false, "list the corpora, and fetch nothing")
	flag.Parse()
	fmt.Print(caution)
	if *list {
		for _, c := range corpora {
			fmt.Printf("%-22s %-28s %s\n", c.name, c.evidence, c.credit)
		}
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	f := fetcher{client: http.DefaultClient, data: testenv.DataPath(""), log: os.Stdout}
	err := f.fetchAll(ctx, corpora, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "fetch:", err)
		os.Exit(1)
	}
}

// corpus is one maker's data.
type corpus struct {
	name, credit string
	evidence     string // a pattern that matches in the data folder once it has been fetched
	downloads    []download
	arrange      func(*arranger) error
}

type fetcher struct {
	client *http.Client
	data   string // the folder to fill
	log    io.Writer
}

// fetchAll fetches the named corpora, or all. One that fails does not stop the others.
func (f fetcher) fetchAll(ctx context.Context, all []corpus, names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(all, func(c corpus) bool { return c.name == name }) {
			return fmt.Errorf("there is no corpus %q; -list names them", name)
		}
	}
	var failures []error
	for _, c := range all {
		if len(names) > 0 && !slices.Contains(names, c.name) {
			continue
		}
		if matches(f.data, c.evidence) {
			fmt.Fprintf(f.log, "%s: is in %s already\n", c.name, f.data)
			continue
		}
		fmt.Fprintf(f.log, "%s: %s\n", c.name, c.credit)
		if err := f.fetch(ctx, c); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
		}
	}
	return errors.Join(failures...)
}

// fetch downloads and arranges one corpus. It moves nothing into the data folder until
// the whole corpus is ready.
func (f fetcher) fetch(ctx context.Context, c corpus) error {
	if err := os.MkdirAll(f.data, 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(f.data, ".fetch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	a := &arranger{ctx: ctx, from: filepath.Join(scratch, "from"), to: filepath.Join(scratch, "to")}
	for _, d := range c.downloads {
		if err := f.unpack(ctx, d, scratch, a.from); err != nil {
			return fmt.Errorf("%s: %w", d.url, err)
		}
	}
	if err := c.arrange(a); err != nil {
		return err
	}
	if !matches(a.to, c.evidence) {
		return fmt.Errorf("the download gave no %s: its maker may have changed its layout", c.evidence)
	}
	return moveTree(a.to, f.data)
}

func matches(dir, pattern string) bool {
	found, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
	return len(found) > 0
}

// moveTree moves files to the same places under another folder, and keeps any that are there.
func moveTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		if _, err := os.Stat(target); err == nil {
			return nil
		}
		return os.Rename(path, target)
	})
}
