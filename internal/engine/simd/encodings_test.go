package simd_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/engram/engram/internal/testenv"
)

// Go's assembler lacks some NEON instructions, so they are written as words.
// LLVM's must make the same word of each one's comment.
func TestNEONWordsAreWhatTheirCommentsSay(t *testing.T) {
	assembler := exec.Command(testenv.Program(t, "llvm-mc"), "-triple=aarch64", "-mattr=+dotprod", "-show-encoding")
	files, _ := filepath.Glob("*_arm64.s")
	var words, comments []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		matches := regexp.MustCompile(`WORD \$0x(\w+)(?: // )?(.*)`).FindAllStringSubmatch(string(text), -1)
		for _, match := range matches {
			words = append(words, match[1])
			comments = append(comments, match[2])
		}
	}
	assembler.Stdin = strings.NewReader(strings.Join(comments, "\n"))
	listing, err := assembler.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, listing)
	}
	encodings := regexp.MustCompile(`\[0x(..),0x(..),0x(..),0x(..)\]`).FindAllStringSubmatch(string(listing), -1)
	if len(words) == 0 || len(encodings) != len(words) {
		t.Fatalf("%d words gave %d encodings", len(words), len(encodings))
	}
	for i, bytes := range encodings {
		want := fmt.Sprint(bytes[4], bytes[3], bytes[2], bytes[1])
		if words[i] != want {
			t.Errorf("%s is written as %s, want %s", comments[i], words[i], want)
		}
	}
}
