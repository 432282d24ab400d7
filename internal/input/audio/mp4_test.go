package audio

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// byFFmpeg decodes a file that FFmpeg may have to seek in.
func byFFmpeg(t *testing.T, file []byte, input, output string) []float32 {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return floats(pipe(t, nil, "ffmpeg", input+" -i "+path+" -vn "+output+" -f f32le -"))
}

func TestAACAgainstFFmpeg(t *testing.T) {
	const fragments = "-frag_duration 100000 -movflags empty_moov"
	outputs := map[string]string{
		"memo.m4a": "", "faststart.m4a": "-movflags faststart", "a.aac": "", "a.mov": "-c:a aac", "a.3gp": "-c:a aac",
		"safari.mp4":   fragments + "+default_base_moof",
		"absolute.mp4": fragments,
		"implicit.mp4": fragments + "+omit_tfhd_offset",
		"mixed.mp4":    "-frag_duration 100000",
		"dash.mp4":     "-frag_duration 100000 -movflags dash+delay_moov",
	}
	for _, rate := range []int{8000, 16000, 22050, 24000, 32000, 44100, 96000} {
		outputs[fmt.Sprintf("%d.m4a", rate)] = fmt.Sprintf("-ac 1 -ar %d", rate)
	}
	for name := range outputs {
		outputs[name] += " -aac_pns 0" // noise that a decoder makes up differs from one to another
	}
	files := encodeAll(t, music(1, 48000, 30_000), music(2, 48000, 30_000), outputs)
	// FFmpeg obeys the edit list of a fragmented file only in its time stamps.
	assertClose(t, frames(t, files["dash.mp4"]), frames(t, files["memo.m4a"]), 2*aacFrameSamples, 200)
	delete(files, "dash.mp4")
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// FFmpeg keeps the padding of the last packet, which the edit list leaves out.
			want := byFFmpeg(t, file, "", "")
			assertClose(t, frames(t, file), want[:len(want)-2*aacFrameSamples], 4*aacFrameSamples, 60)
		})
	}
}

func TestTheSoundOfAVideoIsRead(t *testing.T) {
	for name, options := range map[string]string{
		"plain":     "-c:a aac -aac_pns 0",
		"fragments": "-c:a aac -aac_pns 0 -frag_duration 200000 -movflags empty_moov+omit_tfhd_offset",
	} {
		path := filepath.Join(t.TempDir(), name+".mp4")
		pipe(t, le(music(1, 48000, 48000)), "ffmpeg",
			"-f lavfi -i testsrc=s=64x64:d=1 -f f32le -ar 48000 -i - -c:v mpeg4 "+options+" "+path)
		file := readFile(t, path)
		assertClose(t, frames(t, file), byFFmpeg(t, file, "", "")[:48000], 3*aacFrameSamples, 60)
	}
}

func TestOpusIsTheSameInMP4AsInOgg(t *testing.T) {
	files := encodeAll(t, music(1, 48000, 30_000), music(2, 48000, 30_000), map[string]string{
		"a.opus":        "",
		"plain.mp4":     "-c:a libopus",
		"fragments.mp4": "-c:a libopus -frag_duration 100000 -movflags empty_moov",
	})
	for _, name := range []string{"plain.mp4", "fragments.mp4"} {
		assertClose(t, frames(t, files[name]), frames(t, files["a.opus"])[:2*10_000], 2*longestOpusPacket, 200)
	}
}

func TestApplesPrimingIsDropped(t *testing.T) {
	source := music(1, 48000, 30_000)
	file := encodeAll(t, source, source, map[string]string{
		"a.m4a": "-ac 1 -use_editlist 0 -metadata comment=iTunSMPB................_00000000_00000840",
	})["a.m4a"]
	tagged := bytes.Replace(file, []byte("_00000000_"), []byte(" 00000000 "), 1)
	assertClose(t, frames(t, tagged), frames(t, file)[0x840:], 0, 200)
}

func TestAnUnfinishedRecordingSaysSo(t *testing.T) {
	file := readFile(t, "testdata", "tone.m4a")
	_, err := Decode(t.Context(), file[:len(file)/2], nil, 1)
	assertFault(t, err, fault.Invalid, "before its index")
}

func TestWhatWaitsForAnIndexIsReserved(t *testing.T) {
	file := readFile(t, "testdata", "tone.m4a")
	padding := slices.Concat([]byte("\x00\x80\x00\x08free"), make([]byte, 8<<20))
	padded := slices.Insert(file, bytes.Index(file, []byte("moov"))-4, padding...)
	for capacity, want := range map[int64]fault.Kind{4 << 20: fault.TooLarge, 16 << 20: fault.KindOf(nil)} {
		hold := ram.NewAccount(capacity).NewHold()
		_, err := Decode(ram.NewContext(t.Context(), hold), padded, nil, 1)
		if fault.KindOf(err) != want || (err == nil) != (capacity > 8<<20) {
			t.Errorf("within %d bytes: %v", capacity, err)
		}
	}
}

func TestAFileIsNotTakenForRawSamples(t *testing.T) {
	source := music(1, 48000, 30_000)
	names := map[string]string{
		"a.m4a":  "MP4",
		"a.aac":  "AAC",
		"a.mp3":  "MP3",
		"a.aiff": "AIFF",
		"a.caf":  "CAF",
		"a.au":   "Sun AU",
		"a.wma":  "WMA",
	}
	outputs := map[string]string{"a.mp3": "-id3v2_version 0"}
	for name := range names {
		outputs[name] += ""
	}
	for name, file := range encodeAll(t, source, source, outputs) {
		assertFault(t, checkRaw(file), fault.Unsupported, names[name]+", not raw samples")
	}
	for _, format := range []string{"s16le", "s16be", "mulaw", "u8"} {
		quiet := pipe(t, le(scaled(source, 0.001, 0)), "ffmpeg", "-f f32le -i - -f "+format+" -")
		for start := range 5_000 {
			if err := checkRaw(quiet[start:]); err != nil {
				t.Fatalf("%s from byte %d: %v", format, start, err)
			}
		}
	}
}

// FuzzMP4 takes packets without decoding them, and so tries many more indexes than FuzzDecode.
func FuzzMP4(f *testing.F) {
	f.Add(readFile(f, "testdata", "chromium.mp4")[:1500])
	memo := readFile(f, "testdata", "tone.m4a")
	f.Add(slices.Concat(memo[:bytes.Index(memo, []byte("mdat"))-4], memo[bytes.Index(memo, []byte("moov"))-4:]))
	f.Add(memo)
	f.Fuzz(func(t *testing.T, data []byte) {
		hold := ram.NewAccount(4 << 20).NewHold()
		m := newMP4File(ram.NewContext(t.Context(), hold), bufio.NewReader(bytes.NewReader(data)))
		total := 0
		for packet, err := m.nextPacket(); err == nil; packet, err = m.nextPacket() {
			total += len(packet)
		}
		if total > len(data) {
			t.Errorf("%d bytes gave %d of packets", len(data), total)
		}
	})
}

func TestJoinedAACFilesThatDifferAreRefusedForThat(t *testing.T) {
	source := music(1, 48000, 10_000)
	files := encodeAll(t, source, source, map[string]string{"a.aac": "", "slow.aac": "-ar 24000", "mono.aac": "-ac 1"})
	for _, second := range []string{"slow.aac", "mono.aac"} {
		_, err := Decode(t.Context(), slices.Concat(files["a.aac"], files[second]), nil, 10)
		assertFault(t, err, fault.Invalid, "changes its rate or channels")
	}
}

func checkRaw(data []byte) error {
	return CheckRaw(bufio.NewReaderSize(bytes.NewReader(data), RawPeekBytes))
}
