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

// workshop turns the files that a maker gives into those that are read. Names
// are relative to its two folders. It keeps its first error, and then does nothing.
type workshop struct {
	ctx      context.Context
	from, to string
	err      error
}

// find returns the maker's files that match a pattern, in order.
func (w *workshop) find(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(w.from), pattern) // the patterns are well formed
	return names
}

func (w *workshop) read(name string) (text string) {
	if w.err != nil {
		return ""
	}
	content, err := os.ReadFile(filepath.Join(w.from, name))
	w.err = err
	return string(content)
}

func (w *workshop) write(name, text string) {
	if w.err == nil {
		w.err = save(w.to, name, strings.NewReader(text))
	}
}

// decode returns a recording as mono samples at audio.Rate.
func (w *workshop) decode(name string) []float32 {
	content := w.read(name)
	if w.err != nil {
		return nil
	}
	clip, err := audio.Decode(w.ctx, []byte(content), nil, limits.BackgroundSeconds)
	if err != nil {
		w.err = fmt.Errorf("%s: %w", name, err)
	}
	return clip.Samples
}

// encode writes samples as FLAC, or as Opus at 16 kbit/s, as the name's extension says.
func (w *workshop) encode(name string, samples []float32) {
	w.write(name, "")
	if w.err != nil {
		return
	}
	codec := []string{"-sample_fmt", "s16"}
	if path.Ext(name) == ".opus" {
		codec = []string{"-b:a", "16k"}
	}
	args := append([]string{"-y", "-loglevel", "error", "-f", "f32le", "-ar", fmt.Sprint(audio.Rate), "-i", "-"}, codec...)
	raw, _ := binary.Append(nil, binary.LittleEndian, samples) // floats have a fixed size
	cmd := exec.CommandContext(w.ctx, "ffmpeg", append(args, filepath.Join(w.to, name))...)
	cmd.Stdin = bytes.NewReader(raw)
	if output, err := cmd.CombinedOutput(); err != nil {
		w.err = fmt.Errorf("ffmpeg, for %s: %w\n%s", name, err, output)
	}
}

func (w *workshop) convert(from, to string) { w.encode(to, w.decode(from)) }

// utterance is an English recording for training.
type utterance struct{ file, speaker, text string }

// pack joins utterances into files of about five minutes, with their index.tsv.
func (w *workshop) pack(corpus string, utterances []utterance) {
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
		joined = append(joined, w.decode(u.file)...)
		fmt.Fprintf(&index, "%s\t%.2f\t%.2f\t%s\ten\t%s\n", name, start, seconds(), u.speaker, strings.ToLower(u.text))
		if len(joined) >= fileSamples || i == len(utterances)-1 {
			w.encode(folder+name, joined)
			joined = joined[:0]
			files++
		}
	}
	w.write(folder+"index.tsv", index.String())
}

// stem returns a file's name without its folder and extension.
func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// folderOf returns the name of the folder that holds a file.
func folderOf(name string) string { return path.Base(path.Dir(name)) }
