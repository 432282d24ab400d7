package browser

import (
	"strings"

	"github.com/engram/engram/acceptance/internal/rig"
)

func anOlderTabKeepsChangesToACode(p tab) {
	const route = "/v1/networks/hashes/codes/h00"
	server := p.openHashes()
	p.checkValues("#code-id", "h00")
	server.Do(p.t, "POST", "/v1/networks/hashes/codes",
		`{"codes":[{"id":"h00","hex":"00000000ffffffff","metadata":{"video":"moved","owner":"Ann"}}]}`)
	p.addField("#code-metadata", "year", "2020"+enter)
	p.wait("#done", "Saved h00")
	checkHolds(p.t, server.Do(p.t, "GET", route, ""), `"00000000ffffffff"`, `"video":"moved"`, `"owner":"Ann"`, `"year":2020`)

	p.wait("#code-metadata li:nth-child(3)", "")
	server.Do(p.t, "PATCH", route, `{"metadata":{"owner":null,"state":"seen"}}`)
	p.retype("#code-pattern", "0123456789abcdef")
	p.click("#code-save")
	p.wait("#done", "Saved h00")
	got := server.Do(p.t, "GET", route, "")
	checkHolds(p.t, got, `"0123456789abcdef"`, `"state":"seen"`, `"year":2020`)
	if strings.Contains(got, "owner") {
		p.t.Errorf("a field that was removed elsewhere is back: %s", got)
	}

	p.addField("#code-metadata", "late", "yes")
	server.Do(p.t, "DELETE", route, "")
	p.click("#code-save")
	p.wait("#notice", "There is no code “h00”. It may have been deleted")
	p.retype("#code-pattern", "fedcba9876543210")
	p.click("#code-save")
	p.wait("#notice", "The code “h00” has been deleted elsewhere, so nothing was saved")
	checkHolds(p.t, server.Do(p.t, "GET", "/v1/networks/hashes", ""), `"count":100`)
}

func anOlderTabKeepsChangesToTheDefaults(p tab) {
	const route = "/v1/networks/hashes"
	server := p.openHashes()
	server.Do(p.t, "PUT", route, `{"defaults":{"max_distance":9,"filter":{"video":"v1"}}}`)
	p.click("#network-settings summary")
	p.press(option("#defaults", "top_k"), "4"+enter)
	p.wait("#network-rule", "within 9 bits, among the codes where video is v1")
	checkHolds(p.t, server.Do(p.t, "GET", route, ""), `"top_k":4`)

	server.Do(p.t, "DELETE", route, "")
	p.retype(option("#defaults", "top_k"), enter)
	p.wait("#notice", "The network “hashes” has been deleted elsewhere")
}

func anOlderTabKeepsChangesToARecogniser(p tab) {
	const route = "/v1/recognisers/home"
	const wake, phrase = `"wake":{"words":["lights"],"seconds":8}`, `"play":[{"words":["music"],"min":1,"max":1}]`
	server := rig.Start(p.t, "")
	stored := func() string { return server.Do(p.t, "GET", route, "") }
	p.openHome(server, "lights", "music")
	server.Do(p.t, "PUT", route, `{`+wake+`,"phrases":{`+phrase+`}}`)
	p.click("#recogniser-settings summary")
	p.retype("#threshold", "0.75"+enter)
	p.wait("#recogniser-rule", "score of 0.75")
	checkHolds(p.t, stored(), wake, phrase)

	server.Do(p.t, "PATCH", route, `{"threshold":0.6,"phrases":{"again":[{"words":["music"],"min":2}]}}`)
	p.click(`[aria-label="Remove this phrase"]`)
	p.click("#settings-form [type=submit]")
	p.wait("#recogniser-rule", "score of 0.6, out of 1. Only phrases match: again.")

	p.click(`[aria-label="Settings of music"]`)
	server.Do(p.t, "PUT", route+"/words/music", `{"threshold":0.9,"metadata":{"room":"hall"}}`)
	p.addField("#word-metadata", "volume", "3"+enter)
	p.wait("#done", "Saved music")
	checkHolds(p.t, stored(), `"threshold":0.9`, `"room":"hall"`, `"volume":3`)

	server.Do(p.t, "DELETE", route, "")
	p.retype("#threshold", "0.8"+enter)
	p.wait("#notice", "The recogniser “home” has been deleted elsewhere")
	checkHolds(p.t, server.Do(p.t, "GET", "/v1/recognisers", ""), `"recognisers":[]`)
}

func aRefusedWriteIsReportedAfterMovingOn(p tab) {
	front, hold := holdingProxy(p.t, rig.Start(p.t, ""))
	front.Do(p.t, "PUT", "/v1/networks/hashes", `{"length":64}`)
	p.openHome(front)
	hold(func() {
		p.press("#word", "lights")
		p.choose("#teach-files", writeFile(p.t, "notes.txt", "not a recording"))
		p.click("#networks-tab")
		p.wait("#networks-name", "hashes")
		p.choose("#upload", writeFile(p.t, "bad.csv", "a,0123456789abcdef\nb,oops\n"))
		p.click("#recognisers-tab")
		p.wait("#recognisers-name", "home")
	})
	p.wait("#notice", "In home: notes.txt: ")
	p.wait("#notice", "In hashes: bad.csv: Line 2")
	p.inspect("moved-on")
	p.click("#notice-close")
	p.checkEmpty("#notice-text")
}

func refusalsUseTheWordsOfThePage(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/hashes", `{"length":64}`)
	p.openHome(server, "lights")
	p.click("#recognisers-new summary")
	p.press("#recognisers-form [name=name]", "  "+enter)
	p.wait("#notice", "A name needs more than spaces.")

	p.click("#recogniser-settings summary")
	p.click("#phrases > .titled > .list > .add")
	p.press(option("#phrases", "name"), "max_shift")
	p.pickWord("#phrases", "lights")
	p.press(option("#phrases", "min"), "3"+tabKey+"2"+enter)
	p.wait("#notice", "Step 1 of the phrase “max_shift”: “Most times” must be from 3 to 32, not 2.")
	p.click(`[aria-label="Remove this phrase"]`)
	p.pickWord("#wake-words", "lights")
	p.press("#wake-seconds", "0"+enter)
	p.wait("#notice", "The seconds that it stays awake must be above 0, not 0.")

	p.click("#notice-close")
	p.click("#networks-tab")
	p.click("#network-settings summary")
	p.set(option("#defaults", "model"), "dense")
	p.press(option("#defaults", "beta"), "0"+enter)
	p.wait("#notice", "The sharpness must be above 0")
	p.retype(option("#defaults", "beta"), "")
	p.addCondition("#defaults", "year", "is at least", "true")
	p.click("#defaults-form [type=submit]")
	p.wait("#notice", "The condition on “year”: “is at least” must be ")
}
