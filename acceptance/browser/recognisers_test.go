package browser

import (
	"path/filepath"
	"strings"

	"github.com/engram/engram/acceptance/internal/rig"
)

func sample(name string) string { return rig.Path("samples/" + name + ".wav") }

// checkStrokes checks that a plot has so many separate lines or marks.
func (p tab) checkStrokes(plot string, least int) {
	p.t.Helper()
	p.wait(plot+" .series", "")
	outline := call[string](p, `(selector) => document.querySelector(selector).getAttribute("d")`, plot+" .series")
	if strokes := strings.Count(outline, "M"); strokes < least || strings.Contains(outline, "NaN") {
		p.t.Errorf("%s has %d strokes, want at least %d: %.200s", plot, strokes, least, outline)
	}
}

func sweepsFallIntoStep(p tab) {
	p.visit(rig.Start(p.t, "").URL + "/#recognisers")
	p.click("#recognisers-start")
	p.wait("#word-answer .verdict", "fallmatch")
	p.checkStrokes("#events-plot", 40)
	p.checkStrokes("#currents-plot", 30)
	p.press("#tempo", home)
	p.wait("#word-answer .verdict", "fallmatchat 0.")
	p.inspect("sweeps-coincidence")

	p.click("#example-sweeps")
	p.wait("#word-answer .verdict", "fallmatchat 1.")
	p.press("#word-model", arrowDown)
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
		p.t.Errorf("%d examples are left, want 3: checking one may have taught it again", n)
	}

	p.click("#recognisers aside summary")
	p.press("#recognisers-form [name=name]", "knocks"+tabKey+"2"+enter)
	p.wait("#recognisers-summary", "0 words in events")
}

func teachingAndTryingFiles(p tab) {
	server := rig.Start(p.t, rig.APIKey)
	p.visit(server.URL + "/#recognisers")
	p.enterKey(rig.APIKey)
	p.wait("#recognisers-start", "")
	p.click("#recognisers aside summary")
	p.press("#recognisers-form [name=name]", "home"+enter)

	p.press("#word", "<i>music")
	p.drop("label:has(#teach-files)", sample("music-1"), writeFile(p.t, "notes.txt", "not a recording"), sample("music-2"))
	p.wait("#teach-status .warning", "notes.txt")
	p.wait("#words .chip:nth-of-type(2)", "")
	p.choose("#teach-files", sample("music-1"))
	p.wait("#teach-status", "already taught")
	p.retype("#word", "lights")
	p.choose("#teach-files", sample("lights-1"), sample("lights-2"))
	p.wait("#recognisers-summary", "2 words")

	p.click(`[aria-label^="Try example 1 of <i>music"]`)
	p.wait("#word-answer .verdict", "<i>musicmatch")
	p.choose("#try-file", sample("untaught"))
	p.wait("#word-answer .verdict", "no match")
	if out := p.runCurl(rig.Path("samples")); !strings.Contains(out, `"no_match"`) {
		p.t.Errorf("the curl command gave another result:\n%s", out)
	}
	if p.count("#notice[hidden]") != 1 || p.count("i") != 0 {
		p.t.Errorf("a word became markup, or there is a notice: %s", p.text("#notice"))
	}

	p.confirm(`[aria-label="Delete example 1 of lights"]`)
	p.wait("#words li:last-child:not(:has(.chip:nth-of-type(2)))", "lights")
}

func lookingAfterWords(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/recognisers/home", "{}")
	p.visit(server.URL + "/#recognisers")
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

	silent, long := filepath.Join(p.t.TempDir(), "silent.wav"), filepath.Join(p.t.TempDir(), "long.wav")
	rig.Run(p.t, nil, "sox", "-n", "-r", "16000", "-b", "16", silent, "trim", "0", "1")
	rig.Run(p.t, nil, "sox", sample("lights-1"), long, "pad", "1", "60") // too long for a clip
	p.choose("#try-file", silent)
	p.wait("#word-answer", "silent")
	p.choose("#try-file", long)
	p.wait("#word-answer .detections", "lights")

	p.click(`[aria-label="Settings of lights"]`)
	p.press("#word-metadata", `{"room":"hall"}`+enter)
	p.wait("#curl", "hall")
	p.click(`[aria-label="Try example 1 of lights"]`)
	p.wait("#word-answer dl", "hall")

	p.click("#recogniser-settings summary")
	p.press("#wake-words", "lights")
	p.retype("#threshold", "0.75"+enter)
	p.wait("#recogniser-rule", "0.75 to match. Live, it waits for lights.")
	p.inspect("words")
	p.retype("#wake-words", "")
	p.retype("#threshold", "0.7"+enter)
	p.wait("#recogniser-rule", "0.7 to match.")
	if got := server.Do(p.t, "GET", "/v1/recognisers/home", ""); strings.Contains(got, `"seconds"`) {
		p.t.Errorf("the wake word was not removed: %s", got)
	}
	p.confirm(`[aria-label="Delete all the counter-examples"]`)
	p.wait("#recognisers-open:not(:has(#counter-examples li))", "")
}
