package audio

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/engram/engram/internal/fault"
)

// sampleFiles returns a small file of each format.
func sampleFiles(tb testing.TB) map[string][]byte {
	stereo := interleave(music(1, 44100, 9000), scaled(music(2, 44100, 9000), -1, 0))
	files := map[string][]byte{
		"stereo.wav": riff(fmtChunk(tagFloat, 2, 44100, 32), chunk("data", le(stereo)),
			chunk("LIST", []byte("abcdefghij"))),
	}
	for _, name := range toneFiles {
		files[name] = readFile(tb, "testdata", name)
	}
	return files
}

func TestChunkingDoesNotMatter(t *testing.T) {
	for name, file := range sampleFiles(t) {
		got, err := drain(iotest.OneByteReader(bytes.NewReader(file)), nil, 7)
		if err != nil || !slices.Equal(got, decode(t, file, nil)) {
			t.Errorf("%s differs when read byte by byte: %v", name, err)
		}
	}
}

var errCut = errors.New("connection lost")

// stall fails a reader that asks for more, having noted how far the caller had got.
type stall struct{ samples, atStall *int }

func (s stall) Read([]byte) (int, error) {
	*s.atStall = *s.samples
	return 0, errCut
}

func TestSamplesComeBeforeTheInputEnds(t *testing.T) {
	for name, file := range sampleFiles(t) {
		var samples, atStall int
		s, err := Open(t.Context(), io.MultiReader(bytes.NewReader(file), stall{&samples, &atStall}), nil)
		for buffer := make([]float32, 100); err == nil; {
			var n int
			n, err = s.Read(buffer)
			samples += n
		}
		if !errors.Is(err, errCut) {
			t.Errorf("%s: got %v, want the reader's own error", name, err)
		}
		if held := len(decode(t, file, nil)) - atStall; held > Rate/50 {
			t.Errorf("%s: %d samples were held back", name, held)
		}
	}
}

func TestACutFileIsReadAsFarAsItGoes(t *testing.T) {
	for name, file := range sampleFiles(t) {
		if slices.Contains([]string{"tone.ogg", "tone.oga", "tone.m4a"}, name) { // one page, or the index last
			continue
		}
		got := decode(t, file[:len(file)*3/4], nil)
		whole := decode(t, file, nil)
		if kept := len(got) - Rate/50; len(got) < len(whole)/2 || !slices.Equal(got[:kept], whole[:kept]) {
			t.Errorf("%s: its first %d of %d samples differ", name, len(got), len(whole))
		}
	}
}

func TestDamageIsReported(t *testing.T) {
	for name, text := range map[string]string{"tone.flac": "FLAC file is damaged", "tone.ogg": "Ogg file is damaged"} {
		file := readFile(t, "testdata", name)
		file[len(file)/2] ^= 1
		_, err := Decode(t.Context(), file, nil, 1)
		assertFault(t, err, fault.Invalid, text)
	}
}

func TestLimits(t *testing.T) {
	_, err := Decode(t.Context(), make([]byte, 1001), &Raw{Encoding: "u8", Rate: 1000}, 1)
	assertFault(t, err, fault.TooLarge, "longer than 1 seconds")

	hugeBlock := slices.Concat(readFile(t, "testdata", "chromium.webm"), []byte{
		0xa3, 0x08, 0x7f, 0xff, 0xff, 0xff, 0x81,
	})
	_, err = Decode(t.Context(), hugeBlock, nil, 60)
	assertFault(t, err, fault.TooLarge, "packet")
}

func TestAStreamStopsAllocating(t *testing.T) {
	s, err := Open(t.Context(), zeros{}, &Raw{Encoding: "s16le", Rate: 44100, Channels: 2})
	if err != nil {
		t.Fatal(err)
	}
	buffer := make([]float32, Rate)
	read := func() {
		for range 20 {
			if _, err := s.Read(buffer); err != nil {
				t.Fatal(err)
			}
		}
	}
	if n := testing.AllocsPerRun(5, read); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// FuzzDecode also demands that only a library's panic is ever recovered from.
func FuzzDecode(f *testing.F) {
	for name, file := range sampleFiles(f) {
		if name == "stereo.wav" {
			file = file[:200]
		}
		f.Add(file)
	}
	f.Add(le("RF64", uint32(math.MaxUint32), "WAVE", chunk("ds64", make([]byte, 28)), fmtChunk(tagMuLaw, 3, 8000, 8),
		chunk("data", []byte("abcdefghi"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		whole, err := drain(bytes.NewReader(data), nil, Rate)
		if err != nil && fault.KindOf(err) == fault.Internal {
			t.Fatalf("not a fault: %v", err)
		}
		if errors.Is(err, errPanic) && !bytes.Contains(data, []byte("fLaC")) &&
			!bytes.Contains(data, []byte("vorbis")) {
			t.Fatal(err)
		}
		if slices.ContainsFunc(whole, func(x float32) bool { return !(math.Abs(float64(x)) <= 4*maxFloatSample) }) {
			t.Fatal("a sample is out of range")
		}
		split, _ := drain(iotest.OneByteReader(bytes.NewReader(data)), nil, Rate)
		if n := 10 * Rate; !slices.Equal(whole[:min(n, len(whole))], split[:min(n, len(split))]) {
			t.Fatal("chunking changed the samples")
		}
	})
}

func BenchmarkDecodeOneSecond(b *testing.B) {
	files := encodeAll(b, music(1, 48000, 48000), music(2, 48000, 48000), map[string]string{
		"8k.wav":         "-ac 1 -ar 8000",
		"16k.wav":        "-ac 1 -ar 16000",
		"48k.wav":        "-ac 1",
		"44k-stereo.wav": "-ar 44100",
		"16k.flac":       "-ac 1 -ar 16000 -sample_fmt s16",
		"16k.mp3":        "-ac 1 -ar 16000",
		"44k-stereo.mp3": "-ar 44100",
		"48k.opus":       "-ac 1",
		"48k.m4a":        "-ac 1",
		"44k-stereo.ogg": "-ar 44100 -c:a libvorbis",
	})
	for _, name := range slices.Sorted(maps.Keys(files)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				decode(b, files[name], nil)
			}
		})
	}
}

func TestMediaTypes(t *testing.T) {
	files := sampleFiles(t)
	for name, want := range map[string]string{
		"stereo.wav":    "audio/wav",
		"tone.flac":     "audio/flac",
		"tone.mp3":      "audio/mpeg",
		"tone.ogg":      "audio/ogg",
		"chromium.webm": "audio/webm",
		"tone.m4a":      "audio/mp4",
		"tone.aac":      "audio/aac",
	} {
		if got, known := MediaType(files[name], nil); !known || got != want {
			t.Errorf("%s is %q, want %s", name, got, want)
		}
	}
}
