package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/limits"
)

// arranger turns the files that a maker gives into those that are read. Names
// are relative to its two folders. It keeps its first error, and then does nothing.
type arranger struct {
	ctx      context.Context
	from, to string
	err      error
}

// find returns the maker's files that match a pattern, in order.
func (a *arranger) find(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(a.from), pattern) // the patterns are well formed
	return names
}

func (a *arranger) read(name string) (text string) {
	if a.err != nil {
		return ""
	}
	content, err := os.ReadFile(filepath.Join(a.from, name))
	a.err = err
	return string(content)
}

func (a *arranger) write(name, text string) {
	if a.err == nil {
		a.err = save(a.to, name, strings.NewReader(text))
	}
}

// decode returns a recording as mono samples at audio.Rate.
func (a *arranger) decode(name string) []float32 {
	content := a.read(name)
	if a.err != nil {
		return nil
	}
	samples, err := audio.Decode(a.ctx, []byte(content), nil, limits.BackgroundSeconds)
	if err != nil {
		a.err = fmt.Errorf("%s: %w", name, err)
	}
	return samples
}

// encode writes samples as FLAC, or as Opus at 16 kbit/s, as the name's extension says.
func (a *arranger) encode(name string, samples []float32) {
	a.write(name, "") // makes the folders
	if a.err != nil {
		return
	}
	codec := []string{"-sample_fmt", "s16"}
	if path.Ext(name) == ".opus" {
		codec = []string{"-b:a", "16k"}
	}
	args := []string{"-y", "-loglevel", "error", "-f", "f32le", "-ar", fmt.Sprint(audio.Rate), "-i", "-"}
	args = append(args, codec...)
	args = append(args, filepath.Join(a.to, name))
	raw, _ := binary.Append(nil, binary.LittleEndian, samples) // floats have a fixed size
	cmd := exec.CommandContext(a.ctx, "ffmpeg", args...)
	cmd.Stdin = bytes.NewReader(raw)
	if output, err := cmd.CombinedOutput(); err != nil {
		a.err = fmt.Errorf("ffmpeg, for %s: %w\n%s", name, err, output)
	}
}

func (a *arranger) convert(from, to string) { a.encode(to, a.decode(from)) }

// utterance is an English recording for training.
type utterance struct{ file, speaker, text string }

// pack joins utterances into files of about five minutes, with their index.tsv.
func (a *arranger) pack(corpus string, utterances []utterance) {
	const fileSamples = 5 * 60 * audio.Rate
	if len(utterances) == 0 {
		return
	}
	folder := "training/speech/" + corpus + "/"
	var (
		index  strings.Builder
		joined []float32
		files  int
	)
	seconds := func() float64 { return float64(len(joined)) / audio.Rate }
	for i, u := range utterances {
		name := fmt.Sprintf("%s-%03d.opus", corpus, files)
		start := seconds()
		joined = append(joined, a.decode(u.file)...)
		fmt.Fprintf(&index, "%s\t%.2f\t%.2f\t%s\ten\t%s\n", name, start, seconds(), u.speaker, strings.ToLower(u.text))
		if len(joined) >= fileSamples || i == len(utterances)-1 {
			a.encode(folder+name, joined)
			joined = joined[:0]
			files++
		}
	}
	a.write(folder+"index.tsv", index.String())
}

// stem returns a file's name without its folder and extension.
func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// folderOf returns the name of the folder that holds a file.
func folderOf(name string) string { return path.Base(path.Dir(name)) }
