package browser

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/engram/engram/acceptance/internal/rig"
)

// openShapes loads the built-in example, and waits for its first recall to play.
func openShapes(t *testing.T, server rig.Client) tab {
	t.Helper()
	p := openTab(t, server.URL)
	p.click("#networks-start")
	p.waitForRecall("boat")
	return p
}

func (p tab) waitForRecall(id string) {
	p.t.Helper()
	p.wait("#recall-answer .verdict", id+"match")
	p.wait("#iteration-value", call[string](p, `() => document.getElementById("iteration").max`))
}

// lit returns the cells that a picture shows, as 0s and 1s.
func (p tab) lit(selector string) string {
	p.t.Helper()
	return call[string](p, `(selector) => {
		const canvas = document.querySelector(selector);
		const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
		return pixels.filter((_, i) => i % 4 === 0).map((red) => red > 200).join("");
	}`, selector)
}

func TestNoisyShapeConverges(t *testing.T) {
	server := rig.Start(t, "")
	p := openShapes(t, server)
	p.click(`#codes [title="heart"]`)
	p.waitForRecall("heart")

	var heart struct{ Hex string }
	rig.Must(t, json.Unmarshal([]byte(server.Do(t, "GET", "/v1/networks/example-shapes/codes/heart", "")), &heart))
	bits, _ := new(big.Int).SetString(heart.Hex, 16)
	if got, want := p.lit("#state"), fmt.Sprintf("%0576b", bits); got != want {
		t.Errorf("the last state shows\n%s, want\n%s", got, want)
	}
	p.wait("#recall-answer tbody tr:first-child", "heart0.500144") // a quarter of 576 bits
	p.wait("#energy-plot .series", "")
	p.wait("#overlaps-plot .legend", "heart")
	p.inspect("shapes")

	p.press("#iteration", kb.Home)
	if p.lit("#state") != p.lit("#probe-picture") {
		t.Error("iteration 0 does not show the probe")
	}
	p.press("#model", "p")
	p.wait("#curl", "projection")
	p.waitForRecall("heart")
	call[bool](p, `() => { document.getElementById("study").scrollIntoView(); return true; }`)
	p.inspect("console")
	p.press("#noise", kb.Home)
	p.wait("#recall-answer tbody tr:first-child", "heart1.0000")
}

func TestDrawingByPointerAndByKeyboard(t *testing.T) {
	p := openShapes(t, rig.Start(t, ""))
	p.click(`#codes [title="ring"]`)
	p.press("#noise", kb.Home)
	p.wait("#recall-answer tbody tr:first-child", "ring1.0000")

	p.press("#probe", kb.Enter+kb.ArrowDown+kb.ArrowDown)
	p.do(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(chromedp.ModifierShift)))
	p.wait("#recall-answer tbody tr:first-child", "ring0.9932")

	x, y := p.centre("#probe")
	p.do(chromedp.DragAndDropXY(x-100, y+2, x+100, y+2, 1)) // one jump across the ring's hole
	p.wait("#recall-answer tbody tr:first-child", "ring0.95114")

	p.click(`#pens label:has([value="unknown"])`)
	p.click("#probe")
	p.wait("#curl", "?")
	p.click("#probe-reset")
	p.wait("#recall-answer tbody tr:first-child", "ring1.0000")
}

func TestComparingAndSimulating(t *testing.T) {
	p := openShapes(t, rig.Start(t, ""))
	p.click("#compare")
	p.wait("#comparison figure:nth-child(5) .badge", "")
	p.wait("#comparison figure:nth-child(1)", "three_layermatchboat")
	if got := p.count("#comparison canvas"); got != 5 {
		t.Errorf("%d final states are shown, want 5", got)
	}
	p.click("#simulate")
	p.wait("#simulation-status", "trials")
	if got := p.count("#simulation-plot .series"); got != 5 {
		t.Errorf("%d models are plotted, want 5", got)
	}
	p.inspect("compared")
	p.click(`#codes [title="heart"]`)
	p.waitForRecall("heart")
	p.checkEmpty("#comparison")

	p.click("#example-codebook")
	p.wait("#networks-summary", "64 codes of 252 bits")
	p.wait("#recall-answer .good", "match")
	p.inspect("codebook")
}

func TestMakingUploadingAndDeleting(t *testing.T) {
	server := rig.Start(t, "")
	p := openTab(t, server.URL)
	p.wait("#networks-start", "")
	p.inspect("welcome")
	p.press("#networks summary", kb.Enter)
	p.press("#networks-form [name=name]", "hashes\t64"+kb.Enter)
	p.wait("#networks-summary", "0 codes of 64 bits")

	var rows strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&rows, "h%d,%016x\r\n", i, uint64(i+1)*0x9e3779b97f4a7c15)
	}
	p.drop("#networks .drop", writeFile(t, "bad.csv", "a,0123456789abcdef\nb,oops\n"))
	p.wait("#upload-status .warning", "bad.csv: Line 2")
	p.choose("#upload", writeFile(t, "good.csv", rows.String()))
	p.wait("#networks-summary", "20,000 codes")
	p.choose("#upload", writeFile(t, "again.csv", "h1,0123456789abcdef\n"), writeFile(t, "more.csv", "new,0123456789abcdef\n"))
	p.wait("#upload-status", "again.csv: 0 codes added, 1 replaced.more.csv: 1 code added, 0 replaced.")
	// A click could miss, as the list of codes is still loading and may move the box.
	p.press("#upload-replace", " ")
	p.agreeNext()
	p.choose("#upload", writeFile(t, "all.csv", "only,0123456789abcdef\n"))
	p.wait("#networks-summary", "1 code of")

	p.confirm("#networks-delete")
	p.wait("#networks-start", "")
	if list := server.Do(t, "GET", "/v1/networks", ""); strings.Contains(list, "hashes") {
		t.Errorf("still there: %s", list)
	}
}

func TestAnalogueNetwork(t *testing.T) {
	server := rig.Start(t, "")
	server.Do(t, "PUT", "/v1/networks/levels", `{"length":13,"kind":"analogue"}`)
	server.Do(t, "POST", "/v1/networks/levels/codes", `{"codes":[
		{"id":"ramp","values":[-6,-5,-4,-3,-2,-1,0,1,2,3,4,5,6]},
		{"id":"teeth","values":[1,-1,1,-1,1,-1,1,-1,1,-1,1,-1,1]}]}`)
	p := openTab(t, server.URL)
	p.wait("#codes", "ramp")
	p.press("#lookup", "-6 -5 -4 -3 -2 -1 0 1 2 3 4 5 6.5"+kb.Enter)
	p.wait("#lookup-answer .verdict", "rampmatch")
	p.click("#study summary")
	p.press("#noise", kb.Home)
	p.waitForRecall("ramp")
	p.click("#simulate")
	p.wait("#simulation-status", "trials")
	p.inspect("analogue")
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	rig.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
