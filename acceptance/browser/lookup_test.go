package browser

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram/engram/acceptance/internal/rig"
)

func lookingUpWhatIsTyped(p tab) {
	p.openHashes()
	p.wait("#network-rule", "within 6 bits")
	p.press("#lookup", "9e3779b97f4a7c14"+enter)
	p.wait("#lookup-answer .verdict", "twinmatch")
	p.wait("#lookup-answer dl", "post: 1790123456789012345")
	p.inspect("lookup")

	p.retype("#lookup", "0123456789abcde")
	p.checkEmpty("#lookup-answer")
	p.press("#lookup", "f"+enter)
	p.wait("#lookup-answer", "No code lies within 6 bits")
	p.retype("#lookup", "0123"+enter)
	p.wait("#notice", "Line 1: “0123” has 4 hex digits")

	for spelling, text := range map[string]string{"integer": "-7046029254386353132", "base64": "njd5uX9KfBQ="} {
		p.retype("#lookup", text+enter)
		p.wait("#lookup-answer", "read as "+spelling)
		p.wait("#lookup-answer .verdict", "twinmatch")
	}
	p.retype("#lookup", "0000000000000000"+enter)
	p.wait("#lookup-answer", "read as hex")
}

func lookingUpWithOptions(p tab) {
	p.openHashes()
	// This is the code h05, rotated by one hex digit.
	p.press("#lookup", hash(5)[15:]+hash(5)[:15]+enter)
	p.wait("#lookup-answer .verdict", "no match")
	p.click("#lookup-form summary")
	p.press(option("#lookup-form", "max_shift"), "4"+enter)
	p.wait("#lookup-answer tbody tr", "h051.00004")

	p.addCondition("#lookup-form", "video", "is not", "v0")
	p.checkEmpty("#lookup-answer")
	p.press("#lookup", enter)
	p.wait("#lookup-answer .verdict", "no match")
	p.wait("#lookup-answer", "among the codes where video is not v0")

	p.press(option("#lookup-form", "max_distance"), "40"+enter)
	p.wait("#lookup-answer .badge:not(.good)", "doubtful")
	p.inspect("options")
	p.press(option("#lookup-form", "max_false_match"), "0.01"+enter)
	p.wait("#lookup-answer", "no better than something unrelated")
	p.click("#lookup-form summary")
	p.wait("#lookup-form .in-use", "")
}

// A model with no rule settles on the one code that there is, however little of the probe is known.
func aModelsLuckyMatchIsDoubtful(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/one", `{"length":16}`)
	server.Do(p.t, "POST", "/v1/networks/one/codes", `{"codes":[{"id":"only","hex":"f00f"}]}`)
	p.visit(server.URL)
	p.click("#lookup-form summary")
	p.set(option("#lookup-form", "model"), "hopfield")
	p.press("#lookup", "11??????????????"+enter)
	p.wait("#lookup-answer .badge:not(.good)", "doubtful")
}

func aCopyOfABlankCodeIsDoubtful(p tab) {
	server := p.openHashes()
	server.Do(p.t, "POST", "/v1/networks/hashes/codes", `{"codes":[{"id":"white","hex":"0000000000000000"}]}`)
	p.press("#lookup", "0000000000000000"+enter)
	p.wait("#lookup-answer .verdict", "whitedoubtful")
}

func lookingUpMany(p tab) {
	server := p.openHashes()
	server.Do(p.t, "POST", "/v1/networks/hashes/codes", `{"codes":[{"id":"=1+1, \"é\"","hex":"00000000ffffffff"}]}`)
	p.set("#lookup", hash(31)+"\n"+hash(32)+"\n0123\n"+hash(55))
	p.press("#lookup", enter)
	p.wait("#notice", "Line 3: “0123” has 4 hex digits")
	p.set("#lookup", hash(31)+"\n"+hash(32)+"\n"+hash(55))
	p.set("#lookup-mode", "let them vote")
	p.press("#lookup-group", "video"+enter)
	p.wait("#lookup-answer tbody tr:first-child", "v322h3")
	p.inspect("votes")

	var file strings.Builder
	file.WriteString("id,hex\r\nformula,00000000ffffffff\r\n")
	for i := range 300 {
		fmt.Fprintf(&file, "upload %d,%s\r\n", i, hash(i))
	}
	p.set("#lookup-mode", "answer each")
	p.choose("#lookup-file", writeFile(p.t, "probes.csv", file.String()))
	p.wait("#lookup-answer .verdict", "101 of 301 match")
	p.inspect("batch")
	saved := strings.TrimPrefix(p.download("#lookup-answer button", "answers.csv"), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(saved)).ReadAll()
	rig.Must(p.t, err)
	if len(rows) != 302 {
		p.t.Fatalf("the file has %d rows, want a header and 301", len(rows))
	}
	for i, want := range map[int][]string{
		1:   {"formula", "match", `'=1+1, "é"`},
		44:  {"upload 42", "match", "h42"},
		301: {"upload 299", "no match", ""},
	} {
		if !slices.Equal(rows[i][:3], want) {
			p.t.Errorf("row %d is %q, want it to start %q", i, rows[i], want)
		}
	}
}

func listingSeveralCodesForEachLine(p tab) {
	p.openHashes()
	p.set("#lookup", "first,"+hash(0)+"\nsecond,"+hash(1))
	p.press("#lookup", enter)
	p.wait("#lookup-answer", "1 line: More codes are near enough")
	p.click("#lookup-form summary")
	p.press(option("#lookup-form", "top_k"), "5"+enter)
	p.wait("#lookup-answer tr:nth-child(2)", "firstnext nearesttwin0.9691post: 1790123456789012345")
	p.wait("#lookup-answer tr:nth-child(3):last-child", "secondmatchh01")
	if p.shows("#lookup-answer", "More codes") {
		p.t.Error("every near code is listed, but the page says that there are more")
	}
	p.inspect("batch-of-several")
}

func watchingALookup(p tab) {
	p.openHashes()
	p.click("#lookup-form summary")
	p.addCondition("#lookup-form", "video", "is", "v0")
	p.set(option("#lookup-form", "model"), "projection")
	p.set("#lookup-spelling", "integer")
	// This is the code twin, which the filter leaves out, and one bit from h00.
	p.press("#lookup", fmt.Sprint(uint64(0x9e3779b97f4a7c14))+enter)
	p.click("#lookup-watch")
	p.waitForRecall("h00")
	p.checkInView("#study summary")
	if got, want := p.lit("#probe-picture"), fmt.Sprintf("%064b", uint64(0x9e3779b97f4a7c14)); got != want {
		p.t.Errorf("the probe shows\n%s, want\n%s", got, want)
	}
	checkHolds(p.t, p.text("#curl"), "recall/trace", "projection")
	p.inspect("watching")
	p.click("#compare")
	p.wait("#comparison figure:nth-child(1)", "three_layermatchh00")

	p.click(`#codes [title="h42"]`)
	p.wait("#study-start", "Starts from h42")
	p.waitForRecall("h42")
}

func aMistypedNameToVoteForIsPointedOut(p tab) {
	p.openHashes()
	p.set("#lookup", hash(31)+"\n"+hash(32))
	p.set("#lookup-mode", "let them vote")
	p.press("#lookup-group", "vidoe"+enter)
	p.wait("#lookup-answer .warning", "No code that matched has “vidoe”")
	p.retype("#lookup-group", "video"+enter)
	p.wait("#lookup-answer tbody tr", "v3")
	p.checkEmpty("#lookup-answer .warning")
}

// Linux refuses a program an argument of more than 128 KiB.
func aLongCommandRuns(p tab) {
	const probes = 9000
	p.openHashes()
	p.set("#lookup", strings.Repeat("it's,"+hash(7)+"\n", probes))
	p.press("#lookup", enter)
	p.wait("#lookup-answer .verdict", "9,000 of 9,000 match")
	if got := strings.Count(p.runCurl(p.t.TempDir()), `"matched"`); got != probes {
		p.t.Errorf("the curl command gave %d matches, want %d", got, probes)
	}
}

func lookUpTakesTheFilesThatUploadTakes(p tab) {
	const length = 384
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/embeddings", fmt.Sprintf(`{"length":%d,"kind":"analogue"}`, length))
	server.Do(p.t, "PUT", "/v1/networks/rows", `{"length":64}`)
	random := rand.New(rand.NewPCG(1, 2))
	var header, cat, dog []string
	for i := range length {
		header = append(header, fmt.Sprint("x", i))
		cat = append(cat, fmt.Sprint(random.NormFloat64()))
		dog = append(dog, fmt.Sprint(random.NormFloat64()))
	}
	row := func(cells []string) string { return strings.Join(cells, ",") + "\n" }
	named := "cat," + row(cat) + "dog," + row(dog)
	p.visit(server.URL)
	p.wait("#networks-name", "embeddings")
	p.choose("#upload", writeFile(p.t, "named.csv", named))
	p.wait("#networks-summary", "2 codes")

	for _, file := range []struct{ name, content, secondRow string }{
		{"named.csv", named, "dogmatchdog"},
		{"headed.csv", "id," + row(header) + "a," + row(cat) + "b," + row(dog), "bmatchdog"},
		{"unnamed.csv", row(cat) + row(dog), "pattern 2matchdog"},
	} {
		p.choose("#lookup-file", writeFile(p.t, file.name, file.content))
		p.wait("#lookup-answer tr:nth-child(2)", file.secondRow)
	}
	if height := call[int](p, `() => document.querySelector("#lookup-answer tbody tr").offsetHeight`); height > 100 {
		p.t.Errorf("the row of an unnamed embedding is %d pixels high", height)
	}
	p.inspect("embeddings")
	p.set("#lookup", "["+strings.Join(dog[:length/2], " ")+"\n "+strings.Join(dog[length/2:], " ")+"]")
	p.press("#lookup", enter)
	p.wait("#lookup-answer .verdict", "dogmatch")

	p.click("#networks-list li:last-child a")
	p.wait("#networks-name", "rows")
	array := writeArray(p.t, "rows.npy", "abcdefgh", "01234567")
	p.choose("#upload", array)
	p.wait("#networks-summary", "2 codes")
	p.choose("#lookup-file", array)
	p.wait("#lookup-answer .verdict", "2 of 2 match")
	checkHolds(p.t, p.runCurl(filepath.Dir(array)), `"name":"1"`)
}
