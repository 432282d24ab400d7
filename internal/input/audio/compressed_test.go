package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/pion/opus/pkg/oggreader"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio/mp3"
)

func id3(size int) []byte {
	return le("ID3\x04\x00\x00", []byte{0, byte(size >> 14), byte(size >> 7 & 0x7f), byte(size & 0x7f)},
		bytes.Repeat([]byte{0xff, 0xfb, 0x90}, size)[:size])
}

func TestFLACIsLossless(t *testing.T) {
	files := encodeAll(t, music(1, 48000, 20_000), music(2, 48000, 20_000), map[string]string{
		"16.flac":  "-sample_fmt s16",
		"24.flac":  "-sample_fmt s32",
		"6.flac":   "-ac 6 -ar 8000",
		"odd.flac": "-ac 1 -ar 12345",
	})
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			want := floats(pipe(t, file, "ffmpeg", "-i - -f f32le -"))
			assertClose(t, frames(t, file), want, 0, 200)
			assertClose(t, frames(t, slices.Concat(id3(200), file, []byte("TAG"), make([]byte, 125))), want, 0, 200)
		})
	}
}

func TestMP3AgainstFFmpeg(t *testing.T) {
	outputs := map[string]string{
		"variable.mp3": "-q:a 0",
		"rich.mp3":     "-b:a 320k -joint_stereo 0",
		"poor.mp3":     "-b:a 8k -ar 8000 -write_xing 0",
	}
	for _, rate := range []int{8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000} {
		for channels := 1; channels <= 2; channels++ {
			outputs[fmt.Sprintf("%d-%d.mp3", rate, channels)] = fmt.Sprintf("-ar %d -ac %d", rate, channels)
		}
	}
	for name, file := range encodeAll(t, music(1, 48000, 30_000), music(2, 48000, 30_000), outputs) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			decibels := 100.0
			if strings.HasPrefix(name, "24000") {
				decibels = 40 // FFmpeg has one band's edge at line 330, where LAME and mpg123 have 332
			}
			assertClose(t, frames(t, file), floats(pipe(t, file, "ffmpeg", "-i - -f f32le -")), 2*1152, decibels)
		})
	}
}

// No encoder to hand writes intensity stereo, so the flag is set in a file whose
// second channel is duller than its first.
func TestMP3IntensityStereoAgainstFFmpeg(t *testing.T) {
	const options = " -joint_stereo 0 -write_xing 0 -id3v2_version 0"
	files := encodeAll(t, music(1, 48000, 30_000), make([]float32, 30_000), map[string]string{
		"1.mp3": "-ar 44100" + options,
		"2.mp3": "-ar 16000" + options,
	})
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			plain := frames(t, file)
			for rest := file; len(rest) > 0; {
				h, _ := mp3.ParseHeader(rest)
				rest[3], rest = rest[3]&0x0f|0x70, rest[h.FrameBytes:]
			}
			got := frames(t, file)
			if snr(got, plain) > 10 {
				t.Fatal("the flag changed nothing")
			}
			assertClose(t, got, floats(pipe(t, file, "ffmpeg", "-f mp3 -i - -f f32le -")), 0, 100)
		})
	}
}

// Nor does one write mixed blocks. Short blocks are marked so where that leaves
// their bits in place: where the low bands' scale factors take none.
func TestMP3MixedBlocksAgainstFFmpeg(t *testing.T) {
	source := music(1, 48000, 48000)
	file := encodeAll(t, source, source, map[string]string{
		"a.mp3": "-ac 1 -b:a 256k -write_xing 0 -id3v2_version 0",
	})["a.mp3"]
	marked := 0
	for rest := file; len(rest) > 0; {
		for _, bit := range []int{79, 138} { // each granule's scalefac_compress, window_switching_flag and block_type
			if fields := binary.BigEndian.Uint16(rest[bit/8:]) << (bit % 8) >> 9; fields&0b1100_111 == 0b0000_110 {
				rest[(bit+7)/8] |= 0x80 >> ((bit + 7) % 8)
				marked++
			}
		}
		h, _ := mp3.ParseHeader(rest)
		rest = rest[h.FrameBytes:]
	}
	if marked == 0 {
		t.Fatal("the encoder wrote no such block")
	}
	assertClose(t, frames(t, file), floats(pipe(t, file, "ffmpeg", "-f mp3 -i - -f f32le -")), 0, 100)
}

func TestMP3AmongTagsAndDamage(t *testing.T) {
	file := readFile(t, "testdata", "tone.mp3")
	want := decode(t, file, nil)
	for name, variant := range map[string][]byte{
		"big tags":     slices.Concat(id3(100_000), id3(10), file),
		"zeros before": slices.Concat(make([]byte, 3000), file),
		"tag after":    slices.Concat(file, []byte("TAG"), bytes.Repeat([]byte("x"), 125)),
	} {
		t.Run(name, func(t *testing.T) { assertClose(t, decode(t, variant, nil), want, 0, 200) })
	}
	t.Run("joined late", func(t *testing.T) {
		got := decode(t, file[500:], nil)
		assertClose(t, got[len(got)-Rate/8:], want[len(want)-Rate/8:], 0, 60)
	})
}

func TestOpusModesAgainstLibopus(t *testing.T) {
	// A low tone, because SILK's delay differs by a sample from one rate to another.
	source := tone(200, 48000, 48000)
	files := encodeAll(t, source, source, map[string]string{
		"silk.ogg":    "-c:a libopus -application voip -b:a 12k -ac 1 -cutoff 8000",
		"hybrid.webm": "-c:a libopus -application voip -b:a 28k -ac 1 -cutoff 20000",
		"celt.opus":   "-c:a libopus -application lowdelay -frame_duration 2.5",
		"long.mka":    "-c:a libopus -frame_duration 120",
		"live.webm":   "-c:a libopus -live 1 -cluster_time_limit 100",
	})
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			want := floats(pipe(t, file, "ffmpeg", "-c:a libopus -i - -ar 16000 -af pan=mono|c0=c0 -f f32le -"))
			assertClose(t, decode(t, file, nil), want, longestOpusPacket, 20)
		})
	}
}

func TestVorbisAgainstLibvorbis(t *testing.T) {
	outputs := map[string]string{"native.ogg": "-c:a vorbis -strict -2", "managed.ogg": "-c:a libvorbis -b:a 96k"}
	for _, rate := range []int{8000, 11025, 16000, 22050, 32000, 44100, 96000} {
		for _, quality := range []int{-1, 0, 3, 6, 10} {
			for channels := 1; channels <= 2; channels++ {
				outputs[fmt.Sprintf("%d-%d-%d.ogg", rate, channels, quality)] = fmt.Sprintf(
					"-c:a libvorbis -ar %d -ac %d -q:a %d", rate, channels, quality)
			}
		}
	}
	for name, file := range encodeAll(t, music(1, 48000, 20_000), music(2, 48000, 20_000), outputs) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// SoX rounds to 16 bits.
			assertClose(t, frames(t, file), floats(pipe(t, file, "sox", "-t ogg - -t f32 -")), 2*2048, 65)
		})
	}
}

func TestVorbisIsTheSameInWebMAsInOgg(t *testing.T) {
	files := encodeAll(t, music(1, 48000, 20_000), music(2, 48000, 20_000), map[string]string{
		"a.ogg": "-c:a libvorbis", "a.webm": "-c:a libvorbis", "a.mka": "-c:a libvorbis -live 1",
	})
	for _, name := range []string{"a.webm", "a.mka"} {
		assertClose(t, frames(t, files[name]), frames(t, files["a.ogg"]), 0, 200)
	}
}

func TestSoundThatStartsLateInAWebMVideoIsTimedFromThePicture(t *testing.T) {
	for _, codec := range []string{"libopus", "libvorbis"} {
		delayed := func(seconds string) []float32 {
			return decode(t, pipe(t, le(music(1, 48000, 24_000)), "ffmpeg", "-f lavfi -i color=s=16x16:r=5:d=2 -itsoffset "+
				seconds+" -f f32le -ar 48000 -i - -c:v libvpx -c:a "+codec+" -cluster_time_limit 500 -f webm -"), nil)
		}
		prompt, late := delayed("0"), delayed("1.5")
		silence := len(late) - len(prompt)
		if seconds := float64(silence) / Rate; seconds < 1.47 || seconds > 1.53 {
			t.Fatalf("%s: the sound starts at %v s, want 1.5", codec, seconds)
		}
		assertClose(t, late[silence+Rate/10:], prompt[Rate/10:], 0, 15)
	}
}

// The library is given no setup that would make it allocate without bound or never return.
func FuzzVorbisSetup(f *testing.F) {
	var all [][]byte
	pages, _, _ := oggreader.NewWith(io.MultiReader(strings.NewReader(opusPage),
		bytes.NewReader(readFile(f, "testdata", "tone.oga"))))
	for packet, _, err := pages.ParseNextPacket(); err == nil; packet, _, err = pages.ParseNextPacket() {
		all = append(all, packet)
	}
	f.Add(all[0], all[2], all[3])
	f.Fuzz(func(t *testing.T, identification, setup, sound []byte) {
		queue := [][]byte{identification, setup, sound, all[4], sound}
		s := Stream{input: &input{}}
		err := s.guard(func() error {
			d, _, err := openVorbis(t.Context(), func() ([]byte, error) {
				if len(queue) == 0 {
					return nil, io.EOF
				}
				packet := queue[0]
				queue = queue[1:]
				return packet, nil
			})
			for err == nil {
				_, err = d.next(nil)
			}
			return err
		})
		if !errors.Is(err, io.EOF) && fault.KindOf(err) != fault.Invalid {
			t.Fatal(err)
		}
	})
}

func TestToneFiles(t *testing.T) {
	for _, name := range toneFiles {
		t.Run(name, func(t *testing.T) {
			got := decode(t, readFile(t, "testdata", name), nil)[Rate/5:][:Rate/4]
			best := 0.0
			for start, want := 0, tone(440, Rate, Rate); start < 400; start++ { // eleven periods, so every phase
				best = max(best, snr(got, want[start:]))
			}
			if best < 15 {
				t.Errorf("the tone is only %.1f dB above the error", best)
			}
		})
	}
}

func TestJoinedFilesAreReadInTurn(t *testing.T) {
	for _, name := range toneFiles {
		t.Run(name, func(t *testing.T) {
			file := readFile(t, "testdata", name)
			once := decode(t, file, nil)
			twice := decode(t, slices.Concat(file, file), nil)
			// Rounding, or the second file's lead-in.
			if extra := len(twice) - 2*len(once); extra < -1 || extra > Rate/5 {
				t.Fatalf("%d samples twice over make %d", len(once), len(twice))
			}
			assertClose(t, twice[len(twice)-Rate/4:], once[len(once)-Rate/4:], 0, 30)
		})
	}
}

func TestLacing(t *testing.T) {
	long := bytes.Repeat([]byte("l"), 300)
	short := []byte("sh")
	for kind, c := range map[lacing]struct {
		sizes   []byte
		packets [][]byte
	}{
		xiphLacing:  {[]byte{2, 255, 45, 2}, [][]byte{long, short, long}},
		ebmlLacing:  {[]byte{2, 0x41, 0x2c, 0x5e, 0xd5}, [][]byte{long, short, long}}, // 300, then -298
		fixedLacing: {[]byte{2}, [][]byte{short, short, short}},
	} {
		got, err := unlace(slices.Concat(c.sizes, slices.Concat(c.packets...)), kind)
		if err != nil || !slices.EqualFunc(got, c.packets, bytes.Equal) {
			t.Errorf("lacing %d: got %q, %v", kind, got, err)
		}
	}
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	names := map[string]string{
		"a.m4a":  "Apple Lossless in MP4",
		"a.3gp":  "AAC-LC",
		"a.mp4":  "MP3 in MP4",
		"a.aiff": "AIFF",
		"a.wma":  "WMA",
		"a.mp2":  "MP2",
		"a.au":   "Sun AU",
		"a.caf":  "CAF",
		"a.oga":  "FLAC in Ogg",
		"a.wav":  "IMA ADPCM in WAV",
		"a.mka":  "FLAC in WebM",
		"a.opus": "surround",
	}
	outputs := map[string]string{
		"a.wav": "-c:a adpcm_ima_wav", "a.mka": "-c:a flac", "a.opus": "-ac 6",
		"a.m4a": "-c:a alac", "a.3gp": "-c:a aac -ac 6", "a.mp4": "-c:a libmp3lame",
	}
	for file := range names {
		outputs[file] += ""
	}
	source := tone(440, 48000, 4800)
	for file, data := range encodeAll(t, source, source, outputs) {
		_, err := Decode(t.Context(), data, nil, 1)
		assertFault(t, err, fault.Unsupported, names[file])
	}
	for text, data := range map[string][]byte{"AMR": []byte("#!AMR\n\x3c"), "?encoding=s16le": le(source)} {
		_, err := Decode(t.Context(), data, nil, 1)
		assertFault(t, err, fault.Unsupported, text)
	}
}
