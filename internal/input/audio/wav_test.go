package audio

import (
	"bytes"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/testenv"
)

func fmtChunk(tag, channels uint16, rate uint32, bits uint16) []byte {
	frame := channels * bits / 8
	return le("fmt ", uint32(16), tag, channels, rate, rate*uint32(frame), frame, bits)
}

func riff(chunks ...[]byte) []byte {
	body := slices.Concat(chunks...)
	return le("RIFF", uint32(4+len(body)), "WAVE", body)
}

func chunk(id string, body []byte) []byte {
	return le(id, uint32(len(body)), body, make([]byte, len(body)%2))
}

// byHand are the files of the corpus that neither SoX nor FFmpeg reads rightly,
// with their first samples as the projects that they come from give them.
var byHand = map[string][]float32{
	"pcmwaveformat-24bit-4byte-48kHz-stereo.wav": scaled([]float32{-96, 23_052, 8_388_607, -8_360_672}, 0x1p-23,
		0),
	"waveformatextensible-24bit-4byte-48kHz-stereo.wav": scaled([]float32{-96, 23_052, 8_388_607, -8_360_672}, 0x1p-23,
		0),
	"test-8000Hz-le-3ch-5S-36bit.wav": {-1, -1, 0, -0.5, -0.5, 0, 0, 0, 0, 0.5, 0.5, 0, 1, 1, 0},
	"test-8000Hz-le-3ch-5S-45bit.wav": {-1, -1, 0, -0.5, -0.5, 0, 0, 0, 0, 0.5, 0.5, 0, 1, 1, 0},
	"test-8000Hz-le-3ch-5S-53bit.wav": {-1, -1, 0, -0.5, -0.5, 0, 0, 0, 0, 0.5, 0.5, 0, 1, 1, 0},
	"test-8000Hz-le-3ch-5S-64bit.wav": {-1, -1, 0, -0.5, -0.5, 0, 0, 0, 0, 0.5, 0.5, 0, 1, 1, 0},
}

func TestWAVCorpusAgainstOtherDecoders(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, "wav"), "*", "*.wav"))
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want, ok := byHand[name]
			switch {
			case ok:
			case strings.HasSuffix(name, "-pipe.wav"):
				want = floats(pipe(t, readFile(t, filepath.Dir(path), "source-s16.wav"), "sox", "-t wav - -t f32 -"))
			case name == "test-44100Hz-be-1ch-4bytes.wav":
				want = floats(pipe(t, readFile(t, strings.Replace(path, "-be-", "-le-", 1)), "ffmpeg",
					"-i - -f f32le -"))
			case strings.Contains(name, "-be"):
				want = floats(pipe(t, nil, "sox", path+" -L -t f32 -"))
			default:
				want = floats(pipe(t, nil, "ffmpeg", "-i "+path+" -f f32le -"))
			}
			assertClose(t, frames(t, readFile(t, path)), want, 0, 120)
		})
	}
}

func TestEveryKindOfFileGivesTheSameClip(t *testing.T) {
	dir := testenv.Data(t, "wav/same-clip")
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	want := decode(t, readFile(t, dir, "source-s16.wav"), nil)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			// Telephone audio lacks the top octave, and the stereo file is 3 dB down.
			assertClose(t, decode(t, readFile(t, path), nil), want, Rate/10, 9)
		})
	}
}

func TestWAVLayouts(t *testing.T) {
	want := music(1, Rate, 301)
	format := fmtChunk(tagFloat, 1, Rate, 32)
	samples := le(want)
	data := chunk("data", samples)
	piped := func(fileSize, dataSize uint32) []byte {
		return le("RIFF", fileSize, "WAVE", format, "data", dataSize, samples)
	}
	for name, file := range map[string][]byte{
		"chunks all round": riff(chunk("JUNK", make([]byte, 70_001)), format, chunk("bext", []byte("x")), data,
			chunk("smpl", make([]byte, 61))),
		"padding left out":       riff(format, le("note", uint32(3), "abc"), data),
		"tag past the size":      slices.Concat(riff(format, data), chunk("LIST", make([]byte, 40))),
		"ID3 before and after":   slices.Concat(id3(50), riff(format, data), []byte("TAG"), make([]byte, 125)),
		"sizes of zero":          piped(0, 0),
		"sizes of an empty file": piped(36, 0),
		"sizes of FFmpeg":        piped(math.MaxUint32, math.MaxUint32),
		"sizes of arecord":       piped(0x8000_0024, 0x8000_0000),
		"size of a first buffer": piped(36+400, 400),
		"cut inside a sample":    slices.Concat(piped(9036, 9000), []byte{1, 2}),
		"two files in a row": slices.Concat(riff(format, chunk("data", samples[:400]),
			chunk("LIST", []byte("abc"))), riff(format, chunk("data", samples[400:]))),
	} {
		t.Run(name, func(t *testing.T) { assertClose(t, decode(t, file, nil), want, 0, 200) })
	}
}

func TestPaddedSamples(t *testing.T) {
	const low = 0x123456
	for name, c := range map[string]struct {
		bits    uint16
		samples []int32
	}{
		"24 at the top":            {24, []int32{low << 8, -low << 8}},
		"24 at the bottom":         {24, []int32{low, -low & 0xffffff}},
		"24 at the bottom, signed": {24, []int32{low, -low}},
		"20 at the top":            {20, []int32{low << 8 &^ 0xfff, -low << 8 &^ 0xfff}},
	} {
		format := le("fmt ", uint32(16), uint16(tagPCM), uint16(1), uint32(Rate), uint32(4*Rate), uint16(4), c.bits)
		t.Run(name, func(t *testing.T) {
			assertClose(t, decode(t, riff(format, chunk("data", le(c.samples))), nil),
				[]float32{low * 0x1p-23, -low * 0x1p-23}, 0, 90)
		})
	}
}

func TestWAVRefusals(t *testing.T) {
	data := chunk("data", make([]byte, 100))
	for text, file := range map[string][]byte{
		"no fmt chunk":           riff(data),
		"fmt chunk is too short": riff(chunk("fmt ", make([]byte, 8)), data),
		"0 channels":             riff(fmtChunk(tagPCM, 0, Rate, 16), data),
		"rate is 1 Hz":           riff(fmtChunk(tagPCM, 1, 1, 16), data),
		"ends within its header": riff(fmtChunk(tagPCM, 1, Rate, 16)),
		"holds no samples":       riff(fmtChunk(tagPCM, 1, Rate, 16), chunk("data", nil)),
		"changes from 16000 Hz": slices.Concat(riff(fmtChunk(tagPCM, 1, Rate, 16), data),
			riff(fmtChunk(tagPCM, 1, 8000, 16), data)),
	} {
		_, err := Decode(t.Context(), file, nil, 1)
		assertFault(t, err, fault.Invalid, text)
	}
}

// zeros gives as many bytes as are asked for, and leaves the buffer as it is.
type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

func TestPipedWAVHasNoEnd(t *testing.T) {
	header := le("RIFF", uint32(0x7fff_f024), "WAVE", fmtChunk(tagPCM, 1, Rate, 16), "data", uint32(0x7fff_f000))
	s, err := Open(t.Context(), io.MultiReader(bytes.NewReader(header), zeros{}), nil)
	if err != nil {
		t.Fatal(err)
	}
	if left := s.decoder.(*wav).left; left < 1<<50 {
		t.Errorf("the data would end after %d bytes", left)
	}
}

func TestRawEncodingsAgainstFFmpeg(t *testing.T) {
	everyByte := make([]byte, 256*24)
	for i := range everyByte {
		everyByte[i] = byte(i + i/256)
	}
	for _, name := range slices.Sorted(maps.Keys(rawEncodings)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data := everyByte
			if name[0] == 'f' {
				data = pipe(t, le(music(1, Rate, 500)), "ffmpeg", "-f f32le -i - -f "+name+" -")
			}
			want := floats(pipe(t, data, "ffmpeg", "-f "+name+" -i - -f f32le -"))
			assertClose(t, decode(t, data, &Raw{Encoding: name, Rate: Rate}), want, 0, 140)
		})
	}
}

func TestFloatsThatAreNotNumbersAreSilent(t *testing.T) {
	got := decode(t, le(0.25, math.NaN(), math.Inf(-1), 1e300, 1e-40, -30_000.0), &Raw{Encoding: "f64le", Rate: Rate})
	if want := []float32{0.25, 0, 0, 0, 0, -30_000}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAHeaderOverridesARawDescription(t *testing.T) {
	want := music(1, Rate, 100)
	file := riff(fmtChunk(tagFloat, 1, Rate, 32), chunk("data", le(want)))
	assertClose(t, decode(t, file, &Raw{Encoding: "u8", Rate: 8000}), want, 0, 200)
}

func TestRawDescriptionsAreChecked(t *testing.T) {
	for text, raw := range map[string]Raw{
		`"pcm" is not one of alaw`: {Encoding: "pcm", Rate: Rate},
		"need their rate":          {Encoding: "s16le"},
		"rate is 16 Hz":            {Encoding: "s16le", Rate: 16},
		"-1 channels":              {Encoding: "s16le", Rate: Rate, Channels: -1},
	} {
		_, err := Decode(t.Context(), make([]byte, 100), &raw, 1)
		assertFault(t, err, fault.Invalid, text)
	}
}
