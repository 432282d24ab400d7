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
	p.wait("#word-verdict", "fallmatched")
	p.checkStrokes("#events-plot", 40)
	p.checkStrokes("#currents-plot", 30)
	p.checkStrokes("#raster-plot", 200)
	p.checkStrokes("#gamma-plot", 1)
	p.inspect("sweeps")

	p.click("#lateral")
	p.wait("#word-verdict", "no_match")
	p.press("#word-model", kb.ArrowUp)
	p.wait("#word-verdict", "fallmatched")
	p.click(`[aria-label^="Try example 1 of wave"]`)
	p.wait("#word-verdict", "wavematched")
	p.press("#tempo", kb.Home)
	p.wait("#word-verdict", "wavematchedat 0.")
	p.inspect("sweeps-coincidence")
}

func TestTeachingTryingAndListening(t *testing.T) {
	server := rig.Start(t, rig.APIKey)
	p := openTab(t, server.URL+"/#recognisers", microphone(t, "lights-1")...)
	p.enterKey(rig.APIKey)
	p.wait("#recognisers-start", "")
	p.press("#recognisers-form [name=name]", "home"+kb.Enter)

	p.press("#word", "<i>music")
	p.drop("label:has(#teach-files)", sample("music-1"), writeFile(t, "notes.txt", "not a recording"), sample("music-2"))
	p.wait("#notice", "notes.txt")
	p.wait("#words .chip:nth-of-type(2)", "")
	p.do(chromedp.SetValue(chromedp.CSS("#word"), "lights"))
	p.click("#teach-record")
	p.wait("#teach-status", "recording.wav: kept")
	p.choose("#teach-files", sample("lights-2"))
	p.wait("#words li:last-child .chip:nth-of-type(2)", "")

	p.click(`[aria-label^="Try example 1 of <i>music"]`)
	p.wait("#word-verdict", "<i>musicmatched")
	p.choose("#try-file", sample("untaught"))
	p.wait("#word-verdict", "no_match")
	if out := p.runCurl(rig.Path("samples")); !strings.Contains(out, `"no_match"`) {
		t.Errorf("the curl command gave another result:\n%s", out)
	}
	p.click("#try-record")
	p.wait("#word-verdict", "lightsmatched")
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
