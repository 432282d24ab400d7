package browser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/engram/engram/acceptance/internal/rig"
)

func hash(i int) string { return fmt.Sprintf("%016x", uint64(i+1)*0x9e3779b97f4a7c15) }

// openHashes opens a network of 100 hashes, ten to a video, and a near copy of the first.
func (p tab) openHashes() rig.Client {
	p.t.Helper()
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/hashes", `{"length":64,"defaults":{"max_distance":6}}`)
	server.Do(p.t, "PUT", "/v1/networks/other", `{"length":64}`)
	codes := []string{`{"id":"twin","hex":"9e3779b97f4a7c14","metadata":{"post":1790123456789012345}}`}
	for i := range 100 {
		codes = append(codes, fmt.Sprintf(`{"id":"h%02d","hex":%q,"metadata":{"video":"v%d"}}`, i, hash(i), i/10))
	}
	server.Do(p.t, "POST", "/v1/networks/hashes/codes", `{"codes":[`+strings.Join(codes, ",")+`]}`)
	p.visit(server.URL + "/#networks=hashes")
	p.wait("#codes", "h01")
	return server
}

// option selects the field of a form that the API calls by a name.
func option(form, name string) string {
	return fmt.Sprintf(`%s [data-name="%s"] > :is(input, select)`, form, name)
}

// addCondition adds a row to a form's filter.
func (p tab) addCondition(form, name, test, value string) {
	p.t.Helper()
	p.click(form + " .add")
	row := form + " li:last-child"
	p.set(option(row, "name"), name)
	p.set(option(row, "test"), test)
	if value != "" {
		p.set(option(row, "value"), value)
	}
}

// addField adds a row to a form's metadata.
func (p tab) addField(form, name, value string) {
	p.t.Helper()
	p.click(form + " .add")
	p.press(option(form+" li:last-child", "name"), name+tabKey+value)
}

func lookingAfterCodes(p tab) {
	server := p.openHashes()
	p.inspect("codes")
	p.click("#codes-next")
	p.wait("#codes", "h99")
	p.click("#codes-previous")
	p.wait("#codes", "h01")

	p.press("#codes-id", "h7"+enter)
	p.wait("#codes-hint", "10 codes whose id starts with “h7”")
	if found := p.download("#codes-export", "hashes.ndjson"); strings.Count(found, "\n") != 10 {
		p.t.Errorf("the export is not of h70 to h79:\n%s", found)
	}

	p.retype("#codes-id", "twin"+enter)
	p.wait("#codes [aria-pressed=true]:only-child", "twin")
	p.checkValues("#code-pattern, #code-metadata input", "9e3779b97f4a7c14", "post", "1790123456789012345")
	p.click("#code-near")
	p.wait("#lookup-answer .verdict", "h00match")
	p.retype("#lookup", hash(7)+enter)
	p.wait("#lookup-answer .verdict", "h07match")
	p.retype("#code-pattern", "0123456789abcdef")
	p.click("#code-save")
	p.wait("#done", "Saved twin")
	p.checkEmpty("#lookup-answer")
	checkHolds(p.t, server.Do(p.t, "GET", "/v1/networks/hashes/codes/twin", ""), `"0123456789abcdef"`, ":1790123456789012345}")
	p.confirm("#code-delete")
	p.wait("#networks-summary", "100 codes")

	p.click("#codes-add")
	p.press("#code-id", "h00"+tabKey+"fedcba9876543210")
	p.click("#code-save")
	p.wait("#notice", "already a code called “h00”")
	p.retype("#code-id", "..")
	p.click("#code-save")
	p.wait("#codes [aria-pressed=true]:only-child", "..")
	p.wait("#networks-summary", "101 codes")
	p.confirm("#code-delete")
	p.wait("#networks-summary", "100 codes")
}

func editingMetadataAndOutput(p tab) {
	server := p.openHashes()
	const awkward = `"empty":"","lines":"a\nb","list":[1,"x"],"nested":{"a":null},"text":"12"`
	server.Do(p.t, "POST", "/v1/networks/hashes/codes",
		`{"codes":[{"id":"odd","hex":"0123456789abcdef","output":{"hex":"0ab"},"metadata":{`+awkward+`}}]}`)
	stored := func() string { return server.Do(p.t, "GET", "/v1/networks/hashes/codes/odd", "") }
	p.press("#codes-id", "odd"+enter)
	p.wait("#codes [aria-pressed=true]:only-child", "odd")
	p.addField("#code-metadata", "agent", "007")
	p.addField("#code-metadata", "agent", "7")
	p.click("#code-save")
	p.wait("#notice", "two fields called “agent”")
	p.retype(option("#code-metadata li:last-child", "name"), "year"+enter)
	p.wait("#done", "Saved odd")
	checkHolds(p.t, stored(), awkward, `"agent":"007"`, `"year":7`, `"output":{"hex":"0ab"}`)

	p.wait("#code-more.in-use", "")
	p.click("#code-more summary")
	p.retype("#code-output", "0.5, 2"+enter)
	p.wait("#notice", "The output: character 2")
	p.set("#code-output-spelling", "values")
	p.click("#code-metadata li:first-child > button")
	p.inspect("editor")
	p.click("#code-save")
	p.wait("#done", "Saved odd")
	checkHolds(p.t, stored(), `"output":{"values":[0.5,2]}`, `"year":7`)
	if n := strings.Count(stored(), `"agent"`) + strings.Count(stored(), `"empty"`); n != 1 {
		p.t.Errorf("removing the first field left %s", stored())
	}
	p.press("#lookup", "0123456789abcdef"+enter)
	p.wait("#lookup-answer dl", "Output0.5, 2")
}

func searchingExportingAndDeletingMany(p tab) {
	server := p.openHashes()
	all := p.download("#codes-export", "hashes.ndjson")
	if strings.Count(all, "\n") != 101 {
		p.t.Errorf("the export is not of all 101 codes:\n%s", all)
	}
	checkHolds(p.t, all, ":1790123456789012345}")

	p.addCondition("#codes-filter", "video", "is at least", "v3")
	p.addCondition("#codes-filter", "video", "is", "v4")
	p.click("#codes-search [type=submit]")
	p.wait("#notice", "cannot have both")
	p.set(option("#codes-filter li:last-child", "test"), "is less than")
	p.addCondition("#codes-filter", "post", "is absent", "")
	p.click("#codes-search [type=submit]")
	p.wait("#codes-hint", "10 codes where video is at least v3 and video is less than v4 and post is absent")
	p.inspect("search")
	found := p.download("#codes-export", "hashes.ndjson")
	if strings.Count(found, "\n") != 10 || strings.Count(found, `"v3"`) != 10 {
		p.t.Errorf("the export is not of the ten codes of v3:\n%s", found)
	}
	p.confirm("#codes-purge")
	p.wait("#done", "Deleted 10 codes")
	p.choose("#upload", writeFile(p.t, "hashes.ndjson", found))
	p.wait("#codes-hint", "10 codes where")

	p.click("#bulk summary")
	p.set("#delete-ids", "h00\nh01\nnever stored")
	p.confirm("#delete-form button")
	checkHolds(p.t, p.lastQuestion(), "Delete 2 codes with those 3 ids?")
	p.wait("#done", "Deleted 2 codes")
	p.checkEmpty("#upload-status")
	p.confirm("#codes-clear")
	checkHolds(p.t, p.lastQuestion(), "Delete the 99 codes in hashes?")
	p.wait("#done", "Deleted 99 codes")
	p.press("#codebook-count", "65"+enter)
	p.wait("#notice", "The number of codes must be from 1 to 64")
	p.retype("#codebook-count", "12"+enter)
	p.wait("#networks-summary", "12 codes")
	p.click("#network-analysis summary")
	p.click("#analyse")
	p.wait("#analysis", "they are orthogonal")
	p.inspect("bulk")
	checkHolds(p.t, server.Do(p.t, "GET", "/v1/networks/hashes", ""), `"max_distance":6`)
}

func findingDuplicates(p tab) {
	p.openHashes()
	p.click("#network-duplicates summary")
	p.click("#duplicates-form [type=submit]")
	p.wait("#duplicates", "1 set of codes within 6 bits")
	p.wait("#duplicates tbody tr", "h00twin2")
	checkHolds(p.t, p.download("#duplicates button", "duplicates.csv"), "\r\nh00,twin,2\r\n")
	p.set(option("#duplicates-form", "clusters"), "every near pair")
	p.checkEmpty("#duplicates")
	p.addCondition("#duplicates-form", "video", "is", "v2")
	p.press(option("#duplicates-form", "max_distance"), "64"+enter)
	p.wait("#duplicates", "45 pairs of codes within 64 bits, among the codes where video is v2")
	p.click("#network-analysis summary")
	p.click("#analyse")
	p.wait("#analysis", "h00 and twin, 1 bit apart")
	p.press("#lookup", hash(1)+enter)
	p.wait("#lookup-answer .verdict", "h01match")
	p.inspect("duplicates")

	p.click(`#networks-list li:last-child a`)
	p.wait("#networks-name", "other")
	p.checkEmpty("#lookup-answer", "#duplicates", "#analysis", "#codes", "#duplicates-form ul")
}

func savingMoreDuplicatesThanThePageHolds(p tab) {
	const codes = 500
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/all-near", `{"length":64,"defaults":{"max_distance":64}}`)
	var file strings.Builder
	for i := range codes {
		fmt.Fprintf(&file, "h%d,%s\n", i, hash(i))
	}
	server.Send(p.t, "POST", "/v1/networks/all-near/codes", "text/csv", file.String())
	p.visit(server.URL)
	p.click("#network-duplicates summary")
	p.set(option("#duplicates-form", "clusters"), "every near pair")
	p.click("#duplicates-form [type=submit]")
	p.wait("#duplicates", "More than 100,000 pairs")
	rows := strings.Split(strings.TrimSpace(p.download("#duplicates button", "duplicates.csv")), "\r\n")[1:]
	listed := len(rows)
	slices.Sort(rows)
	if distinct, want := len(slices.Compact(rows)), codes*(codes-1)/2; listed != want || distinct != want {
		p.t.Errorf("the file has %d pairs, of which %d differ, want %d", listed, distinct, want)
	}
}

func settingDefaults(p tab) {
	server := p.openHashes()
	defaults := func() string { return server.Do(p.t, "GET", "/v1/networks/hashes", "") }
	const filter = `"filter":{"a":[1,"1",null],"b":{"gt":1790123456789012345,"not":["x"]},"c":{"exists":true},"d":[]}`
	const dynamics = `"dynamics":{"model":"hopfield","threshold":"annealed","gain":2,"start_gain":0.5,"anneal_rate":0.25,` +
		`"self_connections":false,"update":"asynchronous","seed":3,"max_iterations":50}`
	server.Do(p.t, "PUT", "/v1/networks/hashes", `{"defaults":{"top_k":4,"max_false_match":0.1,"max_distance":6,`+
		`"min_correlation":0.5,"max_shift":2,`+filter+`,`+dynamics+`}}`)
	before := defaults()
	p.reload()
	p.click("#network-settings summary")
	p.inspect("defaults")
	p.retype(option("#defaults", "max_distance"), "9"+enter)
	p.wait("#network-rule", "within 9 bits")
	if got, want := defaults(), strings.Replace(before, `"max_distance":6`, `"max_distance":9`, 1); got != want {
		p.t.Errorf("changing the radius stored\n%s, want\n%s", got, want)
	}

	// The parameters of the old model must not go with the new one.
	p.set(option("#defaults", "model"), "dense")
	p.set(option("#defaults", "threshold"), "the usual")
	p.press(option("#defaults", "beta"), "3"+enter)
	p.wait("#network-rule", "by the model dense")
	checkHolds(p.t, defaults(), `"beta":3`)

	p.press("#lookup", hash(60)+enter)
	p.wait("#lookup-answer", "the filter passes none")
	p.click("#lookup-form summary")
	p.click(`#lookup-form [data-name="filter"] .lift`)
	p.press("#lookup", enter)
	p.wait("#lookup-answer .verdict", "h60match")
}

func deletingWhatWasFoundSaysHowMany(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/shop", `{"length":64}`)
	var file strings.Builder
	file.WriteString("id,hex,price\n")
	for i := range 300 {
		fmt.Fprintf(&file, "%c%03d,%s,%.2f\n", "ab"[i%2], i, hash(i), float64(i)/10)
	}
	server.Send(p.t, "POST", "/v1/networks/shop/codes", "text/csv", file.String())
	p.visit(server.URL)

	p.press("#codes-id", "a"+tabKey+tabKey)
	p.addCondition("#codes-filter", "price", "is less than", "19.50")
	p.checkValues("#codes-id", "a")
	p.click("#codes-search [type=submit]")
	p.wait("#codes-hint", "whose id starts with “a”, and where price is less than 19.50")
	p.confirm("#codes-purge")
	checkHolds(p.t, p.lastQuestion(), "Delete 98 codes whose id starts with “a”, and where price is less than 19.50?")
	p.wait("#done", "Deleted 98 codes")
	checkHolds(p.t, p.text("#curl"), `{"price":{"lt":19.50}}`)
	p.wait("#networks-summary", "202 codes")
}
