package browser

import (
	"os"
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

	p.click("#recognisers-new summary")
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
	p.press("#recognisers-form [name=name]", "knocks")
	p.set("#new-input", "timed events")
	p.press("#new-channels", "2"+enter)
	p.wait("#recognisers-summary", "0 words in 2 channels of events")
}

func teachingAndTryingFiles(p tab) {
	server := rig.Start(p.t, rig.APIKey)
	p.visit(server.URL + "/#recognisers")
	p.enterKey(rig.APIKey)
	p.click("#recognisers-create")
	p.press("#recognisers-form [name=name]", "home"+enter)

	p.press("#word", "<i>music")
	p.drop("label:has(#teach-files)", sample("music-1"), sample("music-2"))
	p.wait("#words .chip:nth-of-type(2)", "")
	p.choose("#teach-files", sample("music-1"))
	p.wait("#teach-status", "already taught")
	p.retype("#word", "lights")
	p.choose("#teach-files", sample("lights-1"), sample("lights-2"))
	p.wait("#recognisers-summary", "2 spoken words")

	p.click(`[aria-label^="Try example 1 of <i>music"]`)
	p.wait("#word-answer .verdict", "<i>musicmatch")
	p.drop("label:has(#try-file)", sample("music-1"), sample("music-2"))
	p.wait("#notice", "one file at a time")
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
	p.wait("#recognisers-summary", "1 spoken word")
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
	p.wait("#word-answer .parts", "lights")

	p.confirm(`[aria-label="Delete all the counter-examples"]`)
	p.wait("#recognisers-open:not(:has(#counter-examples li))", "")

	original, err := os.ReadFile(sample("lights-1"))
	rig.Must(p.t, err)
	second, err := os.ReadFile(sample("lights-2"))
	rig.Must(p.t, err)
	saved := p.download(`[aria-label="Save example 1 of lights as a file"]`, "example 1 of lights.wav")
	if saved != string(original) && saved != string(second) {
		p.t.Errorf("the %d bytes that were saved are neither of the recordings", len(saved))
	}
}

// pickWord ticks or clears a word in the picker that an element holds.
func (p tab) pickWord(within, word string) {
	p.t.Helper()
	p.click(within + " .picker summary")
	p.click(within + ` .picker [value="` + word + `"]`)
	p.click(within + " .picker summary")
}

func settingThresholds(p tab) {
	server := rig.Start(p.t, "")
	p.openHome(server, "lights", "music")
	p.click(`[aria-label="Settings of lights"]`)
	p.addField("#word-metadata", "room", "hall")
	p.inspect("word-settings")
	p.press("#word-threshold", "1"+enter)
	p.wait("#words li:first-child", "needs 1; room: hall")
	p.choose("#try-file", sample("question"))
	p.wait("#word-answer .verdict", "no match")
	p.wait("#word-answer", "but lights needs 1")

	p.click("#try-form summary")
	p.press(option("#try-options", "threshold"), "0.6"+tabKey)
	p.wait("#word-answer dl", "room: hall")
	p.pickWord("#try-options", "music")
	p.wait("#word-answer .verdict", "no match")
	p.inspect("try-options")

	p.click(`[aria-label="Settings of lights"]`)
	p.retype("#word-threshold", enter)
	p.wait("#done", "Saved lights")
	p.click("#recogniser-settings summary")
	p.retype("#threshold", "0.75"+enter)
	p.wait("#recogniser-rule", "score of 0.75")
	got := server.Do(p.t, "GET", "/v1/recognisers/home", "")
	if strings.Count(got, `"threshold"`) != 1 || !strings.Contains(got, `"room":"hall"`) {
		p.t.Errorf("clearing the word's threshold left %s", got)
	}
}

func makingPhrasesAndAWakeWord(p tab) {
	server := rig.Start(p.t, "")
	p.openHome(server, "lights")
	p.click("#recogniser-settings summary")
	p.click("#phrases > .titled > .list > .add")
	p.press(option("#phrases", "name"), "both"+enter)
	p.wait("#notice", "Choose words for every step of “both”")
	p.pickWord("#phrases", "lights")

	// A word that is taught meanwhile can be chosen, and what was typed stays.
	p.press("#word", "music")
	p.choose("#teach-files", sample("music-1"), sample("music-2"))
	p.wait("#recognisers-summary", "2 spoken words")
	p.click("#phrases .phrase .add")
	const lastStep = "#phrases .phrase li:last-child"
	p.pickWord(lastStep, "music")
	p.press(option(lastStep, "max"), "2"+enter)
	p.wait("#recogniser-rule", "Only phrases match: both")
	stored := func() string { return server.Do(p.t, "GET", "/v1/recognisers/home", "") }
	const phrase = `"phrases":{"both":[{"words":["lights"],"min":1,"max":1},{"words":["music"],"min":1,"max":2}]}`
	checkHolds(p.t, stored(), phrase)

	said := filepath.Join(p.t.TempDir(), "said.wav")
	rig.Run(p.t, nil, "sox", sample("lights-1"), sample("music-1"), said)
	p.choose("#try-file", said)
	p.wait("#word-answer .verdict", "lights musicmatchthe phrase both")
	p.wait("#word-answer .scores li:only-child", "lights music")
	p.inspect("phrases")
	p.choose("#try-file", sample("lights-1"))
	p.wait("#word-answer", "A word alone does not match")
	if p.shows("#word-answer .scores", "") {
		p.t.Errorf("no phrase matched, but there are scores: %s", p.text("#word-answer .scores"))
	}
	p.confirm(`[aria-label="Delete the word music"]`)
	p.wait("#notice", "The phrase “both” uses the word “music”. Take it out of that phrase first.")

	p.reload()
	p.click("#recogniser-settings summary")
	p.pickWord("#wake-words", "lights")
	p.press("#wake-seconds", "8"+enter)
	p.wait("#recogniser-rule", "Live, it waits for lights.")
	checkHolds(p.t, stored(), phrase, `"wake":{"words":["lights"],"seconds":8}`)
	p.resize(360, 740)
	p.inspect("phone-phrases")
	p.pickWord("#wake-words", "lights")
	p.click(`[aria-label="Remove this phrase"]`)
	p.click("#settings-form [type=submit]")
	p.wait("#done", "saved")
	if got := stored(); strings.Contains(got, `"wake"`) || strings.Contains(got, `"phrases"`) {
		p.t.Errorf("the wake word and the phrase were not removed: %s", got)
	}
}

func everyWordInARecordingIsListed(p tab) {
	p.openHome(rig.Start(p.t, ""), "lights", "music")
	first, both := filepath.Join(p.t.TempDir(), "first.wav"), filepath.Join(p.t.TempDir(), "both.wav")
	rig.Run(p.t, nil, "sox", sample("lights-1"), first, "pad", "0.3", "0.7")
	rig.Run(p.t, nil, "sox", first, sample("music-1"), both)
	p.choose("#try-file", both)
	p.wait("#word-answer .parts li:first-child", "lights")
	p.wait("#word-answer .parts li:nth-child(2):last-child", "music")
	p.inspect("several-words")
}

func anAnswerGoesWhileTheNextClipIsSent(p tab) {
	front, hold := holdingProxy(p.t, rig.Start(p.t, ""))
	p.openHome(front, "lights", "music")
	p.choose("#try-file", sample("music-1"))
	p.wait("#word-answer .verdict", "musicmatch")

	hold(func() {
		p.choose("#try-file", sample("question"))
		p.wait("#busy", "Recognising")
		p.checkEmpty("#word-answer")
	})
	p.wait("#word-answer .verdict", "lightsmatch")
}
