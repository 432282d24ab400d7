package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/testenv"
	recordings "github.com/engram/engram/internal/testenv/corpus"
)

// sound stands for a recording in a stand-in.
const sound = "♪"

var hash = strings.Repeat("5a", 32)

// standIns are, by the end of a download's URL, its members or else its text under "".
var standIns = map[string]map[string]string{
	"tag36h11.c": {"": "codedata[2] = {\n   0x0000000123456789UL,\n   0x0000000abcdef012UL,\n};"},
	"font8x8_basic.h": {
		"": "{ 0x00, 0x00},   // U+0020 (space)\n    { 0x01, 0x0C},   // U+0021 (!)\n    { 0x00, 0x00}    // U+007F",
	},
	".txt": {"": "0,100," + hash + ",0\n1,97," + hash + ",0.03\n"},

	"digit-dataset/archive/HEAD.tar.gz": {"top/recordings/0_ann_0.wav": sound, "top/README.md": ""},
	"an4/archive/HEAD.tar.gz": {
		"top/etc/an4_train.transcription": "<s> ONE TWO SIX SIX </s> (cen7-fa-b)\n<s> YES ONE TWO SIX SIX " +
			"</s> (cen1-fa-b)\n",
		"top/wav/an4_clstk/fa/cen7-fa-b.wav": sound,
	},
	"commands-dataset/archive/HEAD.tar.gz": {
		"top/dataset/zoom in/00000002_NO_01.wav": sound,
		"top/dataset/zoom in/00000012_NO_01.wav": sound,
		"top/background_noise/boiler.wav":        sound,
	},
	"benchmark/archive/HEAD.tar.gz": {
		"top/audio/smart mirror/a.wav": "damaged",
		"top/audio/smart mirror/b.wav": sound,
		"top/audio/jarvis/a.wav":       sound,
	},
	"v0.02.tar.gz": {
		"./go/05aa_nohash_0.wav":       sound,
		"./go/ffaa_nohash_0.wav":       sound,
		"./cat/ffaa_nohash_1.wav":      sound,
		"./_background_noise_/tap.wav": sound,
	},
	"ESC-50/archive/HEAD.tar.gz": {
		"top/meta/esc50.csv": "filename,fold,target,category,esc10,src_file,take\n" +
			"1-1-A-10.wav,1,10,rain,True,1,A\n2-2-A-10.wav,2,10,rain,True,2,A\n2-3-A-4.wav,2,4,frog,False,3,A\n",
		"top/audio/1-1-A-10.wav": sound, "top/audio/2-2-A-10.wav": sound, "top/audio/2-3-A-4.wav": sound,
	},
	"train-clean-100.tar.gz": {
		"L/t/7/1/7-1-0000.flac": sound,
		"L/t/7/1/7-1-0001.flac": sound,
		"L/t/7/2/7-2-0000.flac": sound,
	},
	"dev-clean.tar.gz": {
		"L/d/8/1/8-1.trans.txt": "8-1-0000 GOOD DAY\n8-1-0001 AGAIN\n",
		"L/d/8/1/8-1-0000.flac": sound,
		"L/d/8/1/8-1-0001.flac": sound,
	},
	"speechocean762.tar.gz": {"s/train/text": "011\tA BEAR\n", "s/WAVE/SPEAKER0001/011.WAV": sound},
	"Audio.zip":             {"Audio/h001_Hall_2txts.wav": sound, "__MACOSX/Audio/._h001_Hall_2txts.wav": ""},
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func standIn(t *testing.T, url string) []byte {
	wav, err := os.ReadFile(filepath.Join(testenv.Root(), "samples", "lights-1.wav"))
	succeed(t, err)
	members := map[string][]byte{}
	for end, files := range standIns {
		for name, text := range files {
			if strings.HasSuffix(url, end) {
				members[name] = bytes.ReplaceAll([]byte(text), []byte(sound), wav)
			}
		}
	}
	var archive bytes.Buffer
	switch filepath.Ext(url) {
	case ".zip":
		w := zip.NewWriter(&archive)
		for name, content := range members {
			member, err := w.Create(name)
			succeed(t, err)
			_, err = member.Write(content)
			succeed(t, err)
		}
		succeed(t, w.Close())
	case ".gz":
		compressed := gzip.NewWriter(&archive)
		w := tar.NewWriter(compressed)
		for name, content := range members {
			succeed(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
			_, err := w.Write(content)
			succeed(t, err)
		}
		succeed(t, w.Close())
		succeed(t, compressed.Close())
	default:
		return members[""]
	}
	return archive.Bytes()
}

// onLoopback returns the corpora with their downloads moved to stand-ins on a local server.
func onLoopback(t *testing.T) (fetcher, []corpus) {
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	local := slices.Clone(corpora)
	for i := range local {
		local[i].downloads = slices.Clone(local[i].downloads)
		for j := range local[i].downloads {
			d := &local[i].downloads[j]
			content := standIn(t, d.url)
			path := strings.TrimPrefix(d.url, "https:/")
			routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
			d.url = server.URL + path
			if d.sha256 != "" {
				d.sha256 = fmt.Sprintf("%x", sha256.Sum256(content))
			}
		}
	}
	return fetcher{client: server.Client(), data: t.TempDir(), log: io.Discard}, local
}

func filesIn(t *testing.T, dir string) (names []string) {
	succeed(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestEveryCorpusIsLaidOutAsItIsRead(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	f, local := onLoopback(t)
	succeed(t, f.fetchAll(t.Context(), local, nil))

	frames := "0," + hash + "\n1," + hash + "\n"
	want := map[string]string{
		"codes/tag36h11.hex": "123456789\nabcdef012\n", "codes/font8x8.csv": "0021,8030\n",
		"codes/video-original.csv": frames, "codes/video-small-logo.csv": frames, "codes/video-unrelated.csv": frames,
		"digit-strings/index.csv":                  "file,words\ncen7-fa-b.flac,one two six six\n",
		"training/speech/librispeech/index.tsv":    "\tls8\ten\tagain\n",
		"training/speech/speechocean762/index.tsv": "\tSPEAKER0001\ten\ta bear\n",
		"training/speech/speechcommands/index.tsv": "\tffaa\ten\tcat\n",
	}
	sounds := strings.Fields(`digits/0_ann_0.wav digit-strings/cen7-fa-b.flac commands/zoom-in_s2_0.flac
		wakewords/smart-mirror/000.flac short-words/go_05aa_0.flac background/noise/boiler.flac
		background/noise/rain-2-2-A-10.flac background/speech/7-1-0000.flac
		training/noise/gsc-tap.opus training/noise/esc10-rain.opus training/rooms/mit_h001_Hall_2txts.flac
		training/speech/librispeech/librispeech-000.opus training/speech/speechocean762/speechocean762-000.opus
		training/speech/speechcommands/speechcommands-000.opus`)
	if got := filesIn(t, f.data); len(got) != len(want)+len(sounds) {
		t.Errorf("the folder has %q", got)
	}
	for name, end := range want {
		if text, err := os.ReadFile(filepath.Join(f.data, name)); !strings.HasSuffix(string(text), end) {
			t.Errorf("%s has %q, %v", name, text, err)
		}
	}
	for _, name := range sounds {
		if samples, err := recordings.Read(filepath.Join(f.data, name)); len(samples) == 0 {
			t.Errorf("%s has no sound: %v", name, err)
		}
	}

	f.client = nil // a second run has nothing to download
	succeed(t, f.fetchAll(t.Context(), local, nil))
}

func TestABadDownloadLeavesNothingAndStopsNoOther(t *testing.T) {
	f, local := onLoopback(t)
	named := func(name string) *download {
		return &local[slices.IndexFunc(local, func(c corpus) bool { return c.name == name })].downloads[0]
	}
	named("markers").url += ".moved"
	named("digits").wanted = "elsewhere"
	named("background-speech").sha256 = hash
	err := f.fetchAll(t.Context(), local, []string{"markers", "glyphs", "digits", "background-speech"})
	for _, phrase := range []string{"404", "changed its layout", "not " + hash} {
		if !strings.Contains(fmt.Sprint(err), phrase) {
			t.Errorf("%v lacks %q", err, phrase)
		}
	}
	if got := filesIn(t, f.data); !slices.Equal(got, []string{"codes/font8x8.csv"}) {
		t.Errorf("the folder has %q", got)
	}
}
