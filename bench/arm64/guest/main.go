// Command guest does the work whose instructions bench/arm64 counts. Its
// argument is a regular expression that picks the work, whose names it prints.
package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
)

type work struct {
	name    string
	prepare func() (run func())
}

func main() {
	only := regexp.MustCompile(os.Args[1])
	for _, w := range slices.Concat(kernels, wholes) {
		if !only.MatchString(w.name) {
			continue
		}
		fmt.Println(w.name)
		run := w.prepare()
		begin()
		run()
		end()
	}
}

// The trace is counted between begin and end, which it knows by name.

//go:noinline
func begin() {}

//go:noinline
func end() {}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
