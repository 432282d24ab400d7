package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram/engram/internal/testenv"
)

func TestPhonesAndBrowsersRecordingsAreTaughtHeardAndKept(t *testing.T) {
	t.Parallel()
	ffmpeg := testenv.Program(t, "ffmpeg")
	encode := func(sample, name, options string) string {
		path := filepath.Join(t.TempDir(), name)
		args := append([]string{"-i", filepath.Join(testenv.Root(), "samples", sample), "-ar", "48000"},
			strings.Fields(options)...)
		if output, err := exec.CommandContext(t.Context(), ffmpeg, append(args, path)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		file, err := os.ReadFile(path)
		succeed(t, err)
		return string(file)
	}
	store := filepath.Join(t.TempDir(), "engram.db")
	s := start(t, store)
	s.must(t, request{method: "PUT", path: recogniserPath, body: "{}"})
	for _, word := range []string{"lights", "music"} {
		for _, take := range []string{"-1.wav", "-2.wav"} {
			s.must(t, request{
				method: "POST",
				path:   recogniserPath + "/words/" + word + "/examples",
				body:   encode(word+take, "memo.m4a", ""),
			})
		}
	}
	s.kill()
	s = start(t, store)

	const fragments = " -frag_duration 100000 -movflags empty_moov+default_base_moof"
	for name, options := range map[string]string{
		"memo.m4a": "", "safari.mp4": "-c:a aac" + fragments, "chromium.mp4": "-c:a libopus" + fragments,
		"android.aac": "", "vorbis.ogg": "-c:a libvorbis",
	} {
		file := encode("music-1.wav", name, options)
		for route, want := range map[string]string{
			"/recognise": `"match":{"word":"music"`,
			"/stream":    `"word":"music"`,
		} {
			if a := s.send(request{method: "POST", path: recogniserPath + route, body: file}); !a.says(want) {
				t.Errorf("%s to %s: %v", name, route, a)
			}
		}
	}
}
