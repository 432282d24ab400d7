package browser

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/engram/engram/acceptance/internal/rig"
)

func sample(name string) string { return rig.Path("samples/" + name + ".wav") }

// microphone gives the browser one that says a sample between pauses, over and over.
func microphone(t *testing.T, name string) []chromedp.ExecAllocatorOption {
	t.Helper()
	file := filepath.Join(t.TempDir(), "microphone.wav")
	rig.Run(t, nil, "sox", sample(name), "-r", "48000", file, "gain", "-6", "pad", "1.2", "1.8")
	return []chromedp.ExecAllocatorOption{
		chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("use-fake-device-for-media-stream", true),
		chromedp.Flag("use-file-for-fake-audio-capture", file),
		chromedp.Flag("disable-features", "AudioServiceSandbox"), // which may not read the file
	}
}

// checkStrokes checks that a plot has so many separate lines or marks.
func (p tab) checkStrokes(plot string, least int) {
	p.t.Helper()
	p.wait(plot+" .series", "")
	outline := call[string](p, `(selector) => document.querySelector(selector).getAttribute("d")`, plot+" .series")
	if strokes := strings.Count(outline, "M"); strokes < least || strings.Contains(outline, "NaN") {
		p.t.Errorf("%s has %d strokes, want at least %d: %.200s", plot, strokes, least, outline)
	}
}

func TestSweepsFallIntoStep(t *testing.T) {
	p := openTab(t, rig.Start(t, "").URL+"/#recognisers")
	p.click("#recognisers-start")
	p.wait("#word-answer .verdict", "fallmatch")
	p.checkStrokes("#events-plot", 40)
	p.checkStrokes("#currents-plot", 30)
	p.press("#tempo", kb.Home)
	p.wait("#word-answer .verdict", "fallmatchat 0.")
	p.inspect("sweeps-coincidence")

	p.click("#example-sweeps")
	p.wait("#word-answer .verdict", "fallmatchat 1.")
	p.press("#word-model", kb.ArrowDown)
	p.checkStrokes("#raster-plot", 200)
	p.checkStrokes("#gamma-plot", 1)
	p.inspect("sweeps")
	p.click("#lateral")
	p.wait("#word-answer .verdict", "no match")
	p.click("#word-study summary")
	p.wait("#word-answer .verdict", "fallmatch")

	p.click(`[aria-label="Check example 1 of wave"]`)
	p.wait("#teach-status", "example 1 of wave")
	p.confirm(`[aria-label="Delete the word fall"]`)
	p.wait("#recognisers-summary", "3 words")
	p.checkEmpty("#word-answer")
	if n := p.count("#words .chip"); n != 3 {
		t.Errorf("%d examples are left, want 3: checking one may have taught it again", n)
	}

	p.click("#recognisers aside summary")
	p.press("#recognisers-form [name=name]", "knocks\t2"+kb.Enter)
	p.wait("#recognisers-summary", "0 words in events")
}

func TestTeachingTryingAndListening(t *testing.T) {
	server := rig.Start(t, rig.APIKey)
	p := openTab(t, server.URL+"/#recognisers", microphone(t, "lights-1")...)
	p.enterKey(rig.APIKey)
	p.wait("#recognisers-start", "")
	p.click("#recognisers aside summary")
	p.press("#recognisers-form [name=name]", "home"+kb.Enter)

	p.press("#word", "<i>music")
	p.drop("label:has(#teach-files)", sample("music-1"), writeFile(t, "notes.txt", "not a recording"), sample("music-2"))
	p.wait("#teach-status .warning", "notes.txt")
	p.wait("#words .chip:nth-of-type(2)", "")
	p.choose("#teach-files", sample("music-1"))
	p.wait("#teach-status", "already taught")
	p.retype("#word", "cancelled")
	p.click("#teach-record")
	p.click("#busy-stop")
	p.retype("#word", "lights")
	p.click("#teach-record")
	p.retype("#word", "typed too late")
	p.wait("#teach-status", " s as lights.")
	p.wait("#recognisers-summary", "2 words")
	p.retype("#word", "lights")
	p.choose("#teach-files", sample("lights-2"))
	p.wait("#words li:last-child .chip:nth-of-type(2)", "")

	p.click(`[aria-label^="Try example 1 of <i>music"]`)
	p.wait("#word-answer .verdict", "<i>musicmatch")
	p.choose("#try-file", sample("untaught"))
	p.wait("#word-answer .verdict", "no match")
	if out := p.runCurl(rig.Path("samples")); !strings.Contains(out, `"no_match"`) {
		t.Errorf("the curl command gave another result:\n%s", out)
	}
	p.click("#try-record")
	p.wait("#word-answer .verdict", "lightsmatch")
	p.click("#word-study summary")
	p.checkStrokes("#currents-plot", 10)

	p.click("#live")
	p.wait("#detections", "lights")
	p.inspect("speech")
	p.click("#live")
	p.wait("#live-status", "Stopped")
	if p.count("#notice[hidden]") != 1 || p.count("i") != 0 {
		t.Errorf("a word became markup, or there is a notice: %s", p.text("#notice"))
	}

	p.confirm(`[aria-label="Delete example 1 of lights"]`)
	p.wait("#words li:last-child:not(:has(.chip:nth-of-type(2)))", "lights")
}

func TestLookingAfterWords(t *testing.T) {
	server := rig.Start(t, "")
	server.Do(t, "PUT", "/v1/recognisers/home", "{}")
	p := openTab(t, server.URL+"/#recognisers", chromedp.Flag("autoplay-policy", "no-user-gesture-required"))
	p.press("#word", "lights")
	p.choose("#teach-files", sample("lights-1"), sample("lights-2"))
	p.wait("#recognisers-summary", "1 word")
	p.click("#teach-counter")
	p.choose("#teach-files", sample("music-1"))
	p.wait("#counter-examples", "Not a word")
	p.click(`[aria-label="Check example 1 of lights"]`)
	p.wait("#teach-status", "example 1 of lights")
	p.click(`[aria-label="Play example 1 of lights"]`)
	p.wait("#curl", "/examples/")

	silent, long := filepath.Join(t.TempDir(), "silent.wav"), filepath.Join(t.TempDir(), "long.wav")
	rig.Run(t, nil, "sox", "-n", "-r", "16000", "-b", "16", silent, "trim", "0", "1")
	rig.Run(t, nil, "sox", sample("lights-1"), long, "pad", "1", "60") // too long for a clip
	p.choose("#try-file", silent)
	p.wait("#word-answer", "silent")
	p.choose("#try-file", long)
	p.wait("#word-answer .detections", "lights")

	p.click(`[aria-label="Settings of lights"]`)
	p.press("#word-metadata", `{"room":"hall"}`+kb.Enter)
	p.wait("#curl", "hall")
	p.click(`[aria-label="Try example 1 of lights"]`)
	p.wait("#word-answer dl", "hall")

	p.click("#recogniser-settings summary")
	p.press("#wake-words", "lights")
	p.retype("#threshold", "0.75"+kb.Enter)
	p.wait("#recogniser-rule", "0.75 to match. Live, it waits for lights.")
	p.inspect("words")
	p.retype("#wake-words", "")
	p.retype("#threshold", "0.7"+kb.Enter)
	p.wait("#recogniser-rule", "0.7 to match.")
	if got := server.Do(t, "GET", "/v1/recognisers/home", ""); strings.Contains(got, `"seconds"`) {
		t.Errorf("the wake word was not removed: %s", got)
	}
	p.confirm(`[aria-label="Delete all the counter-examples"]`)
	p.wait("#recognisers-open:not(:has(#counter-examples li))", "")
}
