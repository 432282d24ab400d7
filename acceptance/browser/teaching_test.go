package browser

import (
	"encoding/binary"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram/engram/acceptance/internal/rig"
)

func severalClipsAreTaughtAllOrNothing(p tab) {
	server := rig.Start(p.t, "")
	p.openHome(server)
	p.press("#word", "music")
	p.choose("#teach-files", sample("music-1"), writeFile(p.t, "notes (1): a.txt", "not a recording"), sample("music-2"))
	p.wait("#teach-status .warning", "None of the 3 files was taught")
	if got := p.text("#teach-status"); !strings.HasPrefix(got, "notes (1): a.txt: ") || strings.Contains(got, "art 2") {
		p.t.Errorf("the refusal does not name the file, or names its part of the form: %s", got)
	}
	checkHolds(p.t, server.Do(p.t, "GET", "/v1/recognisers/home", ""), `"words":[]`)

	awkward := writeFile(p.t, "Ann's take; 1, $2.wav", rig.Read(p.t, "samples/music-1.wav"))
	p.choose("#teach-files", awkward)
	p.wait("#recognisers-summary", "1 spoken word")
	checkHolds(p.t, p.runCurl(filepath.Dir(awkward)), `"created":0`)
	p.choose("#teach-files", sample("music-1"), sample("music-2"))
	p.wait("#teach-status", "music-2.wav: kept")
	p.wait("#teach-status", "music-1.wav: already taught")
}

// playRecorder notes the first channel and the rate of whatever the page plays.
const playRecorder = `() => {
	const start = AudioBufferSourceNode.prototype.start;
	window.played = [];
	AudioBufferSourceNode.prototype.start = function (...times) {
		played.push({rate: this.buffer.sampleRate, samples: [...this.buffer.getChannelData(0)]});
		start.apply(this, times);
	};
}`

// SoX writes each encoding, and says what its samples stand for.
func playingRawSamples(p tab) {
	encodings := map[string]string{
		"s8": "signed -b 8", "u8": "unsigned -b 8", "mulaw": "mu-law", "alaw": "a-law",
		"s16le": "signed -b 16 -L", "s24le": "signed -b 24 -L", "s32le": "signed -b 32 -L",
		"s16be": "signed -b 16 -B", "s24be": "signed -b 24 -B", "s32be": "signed -b 32 -B",
		"f32le": "float -b 32 -L", "f64le": "float -b 64 -L", "f32be": "float -b 32 -B", "f64be": "float -b 64 -B",
	}
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/recognisers/home", "{}")
	sox := func(parts ...[]string) string { return rig.Run(p.t, nil, "sox", slices.Concat(parts...)...) }
	floats := map[string][]byte{}
	for name, encoding := range encodings {
		format := strings.Fields("-t raw -r 8000 -c 2 -e " + encoding)
		raw := sox([]string{"-D", sample("lights-1")}, format, []string{"-", "remix", "1v0.9", "1v0.5"})
		route := "/v1/recognisers/home/words/" + name + "/examples?rate=8000&channels=2&encoding=" + name
		server.Send(p.t, "POST", route, "application/octet-stream", raw)
		file := []string{writeFile(p.t, name, raw)}
		floats[name] = []byte(sox(format, file, strings.Fields("-t raw -e float -b 32 -L - remix 1")))
	}
	p.visit(server.URL + "/#recognisers")
	p.run(playRecorder)
	type sound struct {
		Rate    int
		Samples []float32
	}
	for name, bytes := range floats {
		want := make([]float32, len(bytes)/4)
		_, err := binary.Decode(bytes, binary.LittleEndian, want)
		rig.Must(p.t, err)
		p.click(`[aria-label="Play example 1 of ` + name + `"]`)
		var got sound
		p.until(name+" to be played", func() bool {
			got = call[sound](p, `() => played.pop()`)
			return got.Rate != 0
		})
		near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-6 }
		if got.Rate != 8000 || !slices.EqualFunc(got.Samples, want, near) {
			p.t.Errorf("%s was played as %d samples at %d Hz, which are not SoX's %d", name, len(got.Samples), got.Rate, len(want))
		}
	}
	p.checkEmpty("#notice-text")
}

func aWarningCanBeSeenAgain(p tab) {
	server := rig.Start(p.t, "")
	p.openHome(server)
	loud := filepath.Join(p.t.TempDir(), "loud.wav")
	rig.Run(p.t, nil, "sox", sample("lights-1"), loud, "gain", "30")
	p.press("#word", "lights")
	p.choose("#teach-files", loud)
	p.wait("#teach-status .warning", "")
	warning := p.text("#teach-status .warning")
	p.reload()
	p.click(`[aria-label="Check example 1 of lights"]`)
	p.wait("#teach-status .warning", warning)
}

func teachingRawSamples(p tab) {
	p.openHome(rig.Start(p.t, ""))
	raw := filepath.Join(p.t.TempDir(), "lights.raw")
	rig.Run(p.t, nil, "sox", sample("lights-1"), "-r", "8000", "-e", "signed", "-b", "16", "-L", raw)
	p.press("#word", "lights")
	p.choose("#teach-files", raw)
	p.wait("#teach-status", "give their encoding under Options")
	p.click("#teach-options summary")
	p.set(option("#teach-format", "encoding"), "s16le")
	p.press(option("#teach-format", "rate"), "8000")
	p.choose("#teach-files", raw)
	p.click(`[aria-label="Try example 1 of lights"]`)
	p.wait("#word-answer .verdict", "lightsmatch")
	p.click(`[aria-label="Check example 1 of lights"]`)
	p.wait("#teach-status", "Nothing is wrong")
}

func teachingEventsMadeFromAudio(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/recognisers/peaks", `{"channels":256}`)
	p.visit(server.URL + "/#recognisers")
	p.press("#word", "lights")
	p.click("#teach-options summary")
	p.set(option("#teach-format", "front_end"), "audio (256 channels)")
	p.choose("#teach-files", sample("lights-1"))
	p.wait("#recognisers-summary", "1 word")
	checkHolds(p.t, p.runCurl(rig.Path("samples")), `"created":0`)
	p.choose("#try-file", sample("lights-1"))
	p.wait("#notice", "This is audio, which the recogniser does not take")
	p.click("#try-form summary")
	p.set(option("#try-format", "front_end"), "audio (256 channels)")
	p.wait("#word-answer .verdict", "lightsmatch")
	p.inspect("events")
}

func aCounterExampleThatHoldsAWordIsPointedOut(p tab) {
	p.openHome(rig.Start(p.t, ""), "lights")
	p.click("#teach-counter")
	p.choose("#teach-files", sample("question"))
	p.wait("#teach-status .warning", "“lights”")
}
