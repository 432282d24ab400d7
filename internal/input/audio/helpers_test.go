package audio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/testenv"
)

// toneFiles hold a 440 Hz sine at half of full scale. Chromium's MediaRecorder
// wrote the first two, in slices, and FFmpeg the others. tone.ogg is Opus, and tone.oga Vorbis.
var toneFiles = []string{
	"chromium.webm", "chromium.mp4", "tone.flac", "tone.mp3", "tone.ogg", "tone.oga", "tone.aac", "tone.m4a",
}

func readFile(tb testing.TB, path ...string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func tone(hertz float64, rate, n int) []float32 {
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return samples
}

// music has chords, noise and clicks, so that an encoder uses all its tools.
func music(seed uint64, rate, n int) []float32 {
	rng := rand.New(rand.NewPCG(seed, 0))
	samples := tone(220, rate, n)
	high := tone(1000+500*rng.Float64(), rate, n)
	for i := range samples {
		click := math.Exp(-400 * float64(i%(rate/5)) / float64(rate))
		samples[i] = samples[i]/2 + high[i]/8 + float32((0.01+click/2)*(2*rng.Float64()-1))
	}
	return samples
}

func interleave(channels ...[]float32) []float32 {
	var frames []float32
	for i := range channels[0] {
		for _, c := range channels {
			frames = append(frames, c[i])
		}
	}
	return frames
}

func scaled(samples []float32, gain, offset float32) []float32 {
	out := make([]float32, len(samples))
	for i, x := range samples {
		out[i] = gain*x + offset
	}
	return out
}

// le writes values one after another, little-endian.
func le(values ...any) []byte {
	var data []byte
	for _, v := range values {
		if s, ok := v.(string); ok {
			v = []byte(s)
		}
		var err error
		data, err = binary.Append(data, binary.LittleEndian, v)
		if err != nil {
			panic(err)
		}
	}
	return data
}

func floats(data []byte) []float32 {
	samples := make([]float32, len(data)/4)
	for i := range samples {
		samples[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return samples
}

func decode(tb testing.TB, data []byte, raw *Raw) []float32 {
	tb.Helper()
	samples, err := Decode(tb.Context(), data, raw, 60)
	if err != nil {
		tb.Fatal(err)
	}
	return samples
}

// convert takes channels to mono at Rate.
func convert(tb testing.TB, rate int, channels ...[]float32) []float32 {
	tb.Helper()
	return decode(tb, le(interleave(channels...)), &Raw{Encoding: "f32le", Rate: rate, Channels: len(channels)})
}

// frames returns what a file holds before it is mixed and resampled.
func frames(tb testing.TB, data []byte) []float32 {
	tb.Helper()
	r := bufio.NewReaderSize(bytes.NewReader(data), bufferBytes)
	format, err := identify(r, nil)
	if err != nil {
		tb.Fatal(err)
	}
	d, _, err := format.open(tb.Context(), r)
	var all []float32
	for err == nil {
		all, err = d.next(all)
	}
	if !errors.Is(err, io.EOF) {
		tb.Fatal(err)
	}
	return all
}

// drain reads a stream to its end, or until it has given ten seconds.
func drain(r io.Reader, raw *Raw, size int) ([]float32, error) {
	s, err := Open(context.Background(), r, raw)
	var all []float32
	for buffer := make([]float32, size); err == nil && len(all) < 10*Rate; {
		var n int
		n, err = s.Read(buffer)
		all = append(all, buffer[:n]...)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return all, err
}

// snr is by how many decibels want outweighs the error in got, where both have samples.
func snr(got, want []float32) float64 {
	var signal, noise float64
	for i := range min(len(got), len(want)) {
		signal += math.Pow(float64(want[i]), 2)
		noise += math.Pow(float64(got[i]-want[i]), 2)
	}
	return 10 * math.Log10((signal+1e-30)/(noise+1e-50))
}

func assertClose(tb testing.TB, got, want []float32, slack int, decibels float64) {
	tb.Helper()
	if len(got) < len(want) || len(got) > len(want)+slack {
		tb.Fatalf("got %d samples, want %d and at most %d more", len(got), len(want), slack)
	}
	if ratio := snr(got, want); !(ratio >= decibels) {
		tb.Fatalf("the error is %.1f dB down, want %.0f", ratio, decibels)
	}
}

func assertFault(tb testing.TB, err error, kind fault.Kind, text string) {
	tb.Helper()
	if err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
		tb.Fatalf("got %v (kind %d), want kind %d with %q", err, fault.KindOf(err), kind, text)
	}
}

// pipe runs a program, such as FFmpeg as an encoder or an oracle, as a filter.
func pipe(tb testing.TB, input []byte, program, args string) []byte {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), testenv.Program(tb, program), strings.Fields(args)...)
	var complaints bytes.Buffer
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s %s: %v\n%s", program, args, err, &complaints)
	}
	return output
}

// encodeAll has one run of FFmpeg encode stereo at 48 kHz in several ways. The
// keys are file names and the values options.
func encodeAll(tb testing.TB, left, right []float32, outputs map[string]string) map[string][]byte {
	tb.Helper()
	dir := tb.TempDir()
	args := []string{"-f f32le -ar 48000 -ac 2 -i -"}
	for name, options := range outputs {
		args = append(args, options, filepath.Join(dir, name))
	}
	pipe(tb, le(interleave(left, right)), "ffmpeg", strings.Join(args, " "))
	files := make(map[string][]byte)
	for name := range outputs {
		files[name] = readFile(tb, dir, name)
	}
	return files
}
