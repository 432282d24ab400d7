package browser

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
)

// openShapes loads the built-in example, and waits for its first recall to play.
func (p tab) openShapes(server rig.Client) {
	p.t.Helper()
	p.visit(server.URL)
	p.click("#networks-start")
	p.waitForRecall("boat")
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

func noisyShapeConverges(p tab) {
	server := rig.Start(p.t, "")
	p.openShapes(server)
	p.click(`#codes [title="heart"]`)
	p.waitForRecall("heart")

	var heart struct{ Hex string }
	rig.Must(p.t, json.Unmarshal([]byte(server.Do(p.t, "GET", "/v1/networks/example-shapes/codes/heart", "")), &heart))
	bits, _ := new(big.Int).SetString(heart.Hex, 16)
	if got, want := p.lit("#state"), fmt.Sprintf("%0576b", bits); got != want {
		p.t.Errorf("the last state shows\n%s, want\n%s", got, want)
	}
	p.wait("#recall-answer tbody tr:first-child", "heart0.500144") // a quarter of 576 bits
	p.wait("#energy-plot .series", "")
	p.wait("#overlaps-plot .legend", "heart, as sent")
	p.inspect("shapes")

	p.press("#iteration", home)
	if p.lit("#state") != p.lit("#probe-picture") {
		p.t.Error("iteration 0 does not show the probe")
	}
	p.press("#model", "p")
	p.wait("#curl", "projection")
	p.waitForRecall("heart")
	p.run(`() => document.getElementById("study").scrollIntoView()`)
	p.inspect("console")
	p.press("#noise", home)
	p.wait("#recall-answer tbody tr:first-child", "heart1.0000")
}

func drawingByPointerAndByKeyboard(p tab) {
	p.openShapes(rig.Start(p.t, ""))
	p.click(`#codes [title="ring"]`)
	p.press("#noise", home)
	p.wait("#recall-answer tbody tr:first-child", "ring1.0000")

	p.press("#probe", enter+arrowDown+arrowDown)
	p.press("#probe", shift+arrowRight)
	p.wait("#recall-answer tbody tr:first-child", "ring0.9932")

	at := p.centre("#probe")
	p.stroke("mouse", point{at.X - 100, at.Y + 2}, point{at.X + 100, at.Y + 2}) // one jump across the ring's hole
	p.wait("#recall-answer tbody tr:first-child", "ring0.95114")

	p.click(`#pens label:has([value="unknown"])`)
	p.click("#probe")
	p.wait("#curl", "?")
	p.click("#probe-reset")
	p.wait("#recall-answer tbody tr:first-child", "ring1.0000")
}

func comparingAndSimulating(p tab) {
	p.openShapes(rig.Start(p.t, ""))
	p.click("#compare")
	p.wait("#comparison figure:nth-child(5) .badge", "")
	p.wait("#comparison figure:nth-child(1)", "three_layermatchboat")
	if got := p.count("#comparison canvas"); got != 5 {
		p.t.Errorf("%d final states are shown, want 5", got)
	}
	p.click("#simulate")
	p.wait("#simulation-status", "trials")
	if got := p.count("#simulation-plot .series"); got != 5 {
		p.t.Errorf("%d models are plotted, want 5", got)
	}
	p.inspect("compared")
	p.click(`#codes [title="heart"]`)
	p.waitForRecall("heart")
	p.checkEmpty("#comparison")

	p.click("#networks-new summary")
	p.click("#example-codebook")
	p.wait("#networks-summary", "64 codes of 252 bits")
	p.wait("#recall-answer .good", "match")
	p.inspect("codebook")
}

func studyingWithOwnParameters(p tab) {
	p.openShapes(rig.Start(p.t, ""))
	p.set("#model", "your own")
	p.set(option("#own-model", "model"), "projection")
	p.set(option("#own-model", "threshold"), "soft")
	p.set(option("#own-model", "max_iterations"), "1")
	p.wait("#recall-answer .verdict", "never settled")
	p.set(option("#own-model", "max_iterations"), "")
	p.waitForRecall("boat")
	p.set("#measure", "Positions flipped")
	p.wait("#energy-plot", "Positions flipped")
	p.click("#trace-inside")
	p.checkStrokes("#sum-plot", 576)
	p.checkStrokes("#spectrum-plot", 12)

	p.click("#simulation-form summary")
	p.press(option("#simulation-form", "levels"), "0, 0.5"+tabKey+"7"+enter)
	p.wait("#simulation-status", "7 trials")
	p.click("#simulation summary")
	p.wait("#simulation-figures tr:first-child", "three_layer0100%")
	p.wait("#simulation-figures tr:nth-child(2)", "three_layer0.50%7") // Pure noise is refused, as Recall refuses it.
	p.wait("#simulation-figures tr:last-child", "your own0.5")
	p.inspect("own-model")

	p.retype(option("#simulation-form", "levels"), "0.4, 0.45, 0.5"+tabKey+"100000"+enter)
	p.click("#busy-stop")
	p.until("the work to stop", func() bool { return !p.shows("#busy", "") })
	p.checkEmpty("#notice-text")
}

func makingUploadingAndDeleting(p tab) {
	server := rig.Start(p.t, "")
	p.visit(server.URL)
	p.wait("#networks-start", "")
	p.inspect("welcome")
	p.press("#networks summary", enter)
	p.press("#networks-form [name=name]", "hashes"+tabKey+"64"+enter)
	p.wait("#networks-summary", "0 codes of 64 bits")

	var rows strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&rows, "h%d,%016x\r\n", i, uint64(i+1)*0x9e3779b97f4a7c15)
	}
	p.drop("label:has(#upload)", writeFile(p.t, "bad.csv", "a,0123456789abcdef\nb,oops\n"))
	p.wait("#upload-status .warning", "bad.csv: Line 2")
	p.choose("#upload", writeFile(p.t, "good.csv", rows.String()))
	p.wait("#networks-summary", "20,000 codes")
	p.choose("#upload", writeFile(p.t, "again.csv", "h1,0123456789abcdef\n"), writeFile(p.t, "more.csv", "new,0123456789abcdef\n"))
	p.wait("#upload-status", "again.csv: 0 codes added, 1 replaced.more.csv: 1 code added, 0 replaced.")
	packed := writeFile(p.t, "packed.ndjson", `{"id":"new","hex":"fedcba9876543210"}`)
	rig.Run(p.t, nil, "gzip", packed)
	p.choose("#upload", packed+".gz")
	p.wait("#upload-status", "packed.ndjson.gz: 0 codes added, 1 replaced.")
	p.click("#upload-options summary")
	p.click("#upload-replace")
	p.agree(func() { p.choose("#upload", writeFile(p.t, "all.csv", "only,0123456789abcdef\n")) })
	p.wait("#upload-status", "20,001 others deleted")
	p.press("#upload-first", "7")
	p.choose("#upload", writeArray(p.t, "one.npy", "abcdefgh"))
	p.wait("#codes [title='7']", "")

	p.confirm("#networks-delete")
	p.wait("#networks-start", "")
	if list := server.Do(p.t, "GET", "/v1/networks", ""); strings.Contains(list, "hashes") {
		p.t.Errorf("still there: %s", list)
	}
}

// writeArray writes rows of eight bytes as numpy.save would.
func writeArray(t *testing.T, name string, rows ...string) string {
	t.Helper()
	header := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d, 8), }\n", len(rows))
	return writeFile(t, name, fmt.Sprintf("\x93NUMPY\x01\x00%c\x00%s%s", len(header), header, strings.Join(rows, "")))
}

func arraysAreNumberedOn(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/rows", `{"length":64}`)
	p.visit(server.URL)
	p.wait("#networks-name", "rows")
	p.choose("#upload", writeArray(p.t, "a.npy", "aaaaaaaa", "bbbbbbbb"), writeArray(p.t, "b.npy", "cccccccc", "dddddddd"))
	p.wait("#upload-status", "b.npy: 2 codes added, 0 replaced. Its rows are numbered on from 2.")
	p.click("#upload-options summary")
	p.press("#upload-first", "100")
	p.choose("#upload", writeArray(p.t, "c.npy", "eeeeeeee", "ffffffff"), writeArray(p.t, "d.npy", "gggggggg", "hhhhhhhh"))
	p.wait("#upload-status", "d.npy: 2 codes added, 0 replaced. Its rows are numbered on from 102.")
	p.choose("#upload", writeArray(p.t, "e.npy", "iiiiiiii", "jjjjjjjj"))
	p.wait("#upload-status", "e.npy: 2 codes added, 0 replaced. Its rows are numbered on from 104.")
	p.choose("#upload", writeFile(p.t, "pandas.csv", ",hex\n0,"+hash(0)+"\n1,"+hash(1)+"\n"))
	p.wait("#upload-status", "pandas.csv: 2 codes added, 0 replaced. Its rows are numbered on from 106.")
	p.wait("#networks-summary", "12 codes")
}

func analogueNetwork(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/levels", `{"length":13,"kind":"analogue"}`)
	server.Do(p.t, "POST", "/v1/networks/levels/codes", `{"codes":[
		{"id":"ramp","values":[-6,-5,-4,-3,-2,-1,0,1,2,3,4,5,6]},
		{"id":"teeth","values":[1,-1,1,-1,1,-1,1,-1,1,-1,1,-1,1]}]}`)
	p.visit(server.URL)
	p.wait("#codes", "ramp")
	p.press("#lookup", "-6 -5 -4 -3 -2 -1 0 1 2 3 4 5 6.5"+enter)
	p.wait("#lookup-answer .verdict", "rampmatch")
	p.click("#study summary")
	p.press("#noise", home)
	p.waitForRecall("ramp")
	p.click("#simulate")
	p.wait("#simulation-status", "trials")
	p.inspect("analogue")
}
