package audio

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/engram/engram/internal/fault"
)

// testEdit is an entry of an edit list, as a file holds it.
type testEdit struct {
	Milliseconds, Start int32 // Start counts frames at 48 kHz, and is -1 for silence.
	Speed, _            int16
}

// withEdits replaces the edit list of a file from FFmpeg whose index comes last.
func withEdits(t *testing.T, file []byte, edits ...testEdit) []byte {
	t.Helper()
	entries, err := binary.Append(binary.BigEndian.AppendUint32(nil, uint32(len(edits))), binary.BigEndian, edits)
	if err != nil {
		t.Fatal(err)
	}
	const oneEntry = 4 + 12
	at := bytes.LastIndex(file, []byte("elst")) + 8
	edited := slices.Concat(file[:at], entries, file[at+oneEntry:])
	for _, name := range []string{"moov", "trak", "edts", "elst"} {
		size := edited[bytes.LastIndex(file[:at], []byte(name))-4:]
		binary.BigEndian.PutUint32(size, binary.BigEndian.Uint32(size)+uint32(len(entries)-oneEntry))
	}
	return edited
}

func TestAnEditListSaysWhatIsHeardAndWhen(t *testing.T) {
	source := music(1, 48000, 96_000)
	files := encodeAll(t, source, source, map[string]string{"aac.m4a": "-aac_pns 0", "opus.mp4": "-c:a libopus"})
	for name, file := range files {
		rate := map[string]int{"aac.m4a": 48000, "opus.mp4": Rate}[name]
		whole := frames(t, withEdits(t, file, testEdit{Start: 1200, Speed: 1}))
		perMillisecond := 2 * rate / 1000
		part := func(from, length int) []float32 { return whole[from*perMillisecond:][:length*perMillisecond] }
		silence := func(length int) []float32 { return make([]float32, length*perMillisecond) }
		play := func(from, length int32) testEdit {
			return testEdit{Milliseconds: length, Start: 1200 + 48*from, Speed: 1}
		}
		pause := func(length int32) testEdit { return testEdit{Milliseconds: length, Start: -1, Speed: 1} }

		for what, c := range map[string]struct {
			edits []testEdit
			want  []float32
		}{
			"both ends trimmed": {[]testEdit{play(700, 500)}, part(700, 500)},
			"a late start":      {[]testEdit{pause(1500), play(0, 400)}, slices.Concat(silence(1500), part(0, 400))},
			"the middle cut": {
				[]testEdit{play(0, 300), play(305, 5), pause(70), play(1500, 200)},
				slices.Concat(part(0, 300), part(305, 5), silence(70), part(1500, 200)),
			},
		} {
			t.Run(name+" with "+what, func(t *testing.T) {
				edited := withEdits(t, file, c.edits...)
				assertClose(t, frames(t, edited), c.want, 0, 60)
				assertClose(t, frames(t, slices.Concat(edited, edited)), slices.Concat(c.want, c.want), 0, 15)
			})
		}
	}
}

func TestAMinutesLongRecordingCanBeTrimmedToAWord(t *testing.T) {
	source := slices.Concat(make([]float32, 70*48000), tone(440, 48000, 48000))
	file := encodeAll(t, source, source, map[string]string{"a.m4a": "-ac 1 -aac_coder fast -aac_pns 0"})["a.m4a"]
	got := decode(t, withEdits(t, file, testEdit{Milliseconds: 500, Start: 1024 + 70*48000 + 12_000, Speed: 1}), nil)
	want := byFFmpeg(t, file, "", "-ar 16000")[70*Rate+Rate/4:][:Rate/2]
	assertClose(t, got, want, 0, 30)
}

func TestEditsThatCannotBePlayedAreRefused(t *testing.T) {
	source := music(1, 48000, 48000)
	file := encodeAll(t, source, source, map[string]string{"a.m4a": ""})["a.m4a"]
	for _, edits := range [][]testEdit{
		{{Milliseconds: 200, Start: 24_000, Speed: 1}, {Milliseconds: 200, Start: 0, Speed: 1}},
		{{Milliseconds: 200, Speed: 2}},
	} {
		edited := withEdits(t, file, edits...)
		_, err := Decode(t.Context(), edited, nil, 60)
		assertFault(t, err, fault.Unsupported, "edit list")
		if got := decode(t, WithoutEdits(edited), nil); len(got) < Rate {
			t.Errorf("without its edits the file has %d samples", len(got))
		}
	}
	_, err := Decode(t.Context(), withEdits(t, file, testEdit{Milliseconds: 1 << 30, Start: -1}), nil, 60)
	assertFault(t, err, fault.TooLarge, "silence")
}
