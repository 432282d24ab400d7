package browser

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

// enterKey answers the dialogue.
func (p tab) enterKey(key string) {
	p.t.Helper()
	p.press("#key", key+enter)
}

// runCurl runs the commands that the page shows, from a folder, and returns their output.
func (p tab) runCurl(dir string) string {
	p.t.Helper()
	testenv.Program(p.t, "curl")
	script := writeFile(p.t, "commands.sh", "cd \"$DIR\"\n"+p.text("#curl"))
	return rig.Run(p.t, []string{"ENGRAM_API_KEY=" + rig.APIKey, "DIR=" + dir}, "sh", "-e", script)
}

func keyIsAskedForAndNeverShown(p tab) {
	server := rig.Start(p.t, rig.APIKey)
	p.visit(server.URL)
	p.wait("#key-reason", "needs a key")
	p.inspect("key")
	p.enterKey("wrong")
	p.wait("#key-reason", "refused")
	p.enterKey(rig.APIKey)
	p.click("#networks-start")
	p.waitForRecall("boat")

	if strings.Contains(call[string](p, `() => location.href + document.documentElement.outerHTML`), rig.APIKey) {
		p.t.Error("the page shows the key")
	}
	server.Do(p.t, "DELETE", "/v1/networks/example-shapes", "")
	if out := p.runCurl(p.t.TempDir()); !strings.Contains(out, `"matched"`) {
		p.t.Errorf("the curl commands did not do it all again:\n%s", out)
	}
	p.reload()
	p.wait("#codes", "heart")

	var heart struct{ Hex string }
	rig.Must(p.t, json.Unmarshal([]byte(server.Do(p.t, "GET", "/v1/networks/example-shapes/codes/heart", "")), &heart))
	p.click("#key-change")
	p.enterKey(rig.ReadKey)
	p.wait("#codes-hint", "read key")
	p.press("#lookup", heart.Hex+enter)
	p.wait("#lookup-answer .verdict", "heartmatch")
	for _, control := range []string{"#networks-new", "#networks-delete", "#codes-add", "#upload", "#bulk", "#network-duplicates", "#network-settings"} {
		if p.shows(control, "") {
			p.t.Errorf("the read key is offered %s", control)
		}
	}
	p.inspect("read-key")
}

func readKeyCanTryWordsButNotTeach(p tab) {
	server := rig.Start(p.t, rig.APIKey)
	p.openHome(server, "lights")
	p.click("#key-change")
	p.enterKey(rig.ReadKey)
	p.wait(".read-only #words", "lights")
	p.choose("#try-file", sample("question"))
	p.wait("#word-answer .verdict", "lightsmatch")
	for _, control := range []string{"#words button", "#teach-form", "#recognisers-delete", "#recogniser-settings"} {
		if p.shows(control, "") {
			p.t.Errorf("the read key is offered %s", control)
		}
	}
	p.inspect("read-key-words")
}

func namesAndMetadataStayText(p tab) {
	const name = `<i>it's "$HOME" & 100% #1?`
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/-first", `{"length":8}`)
	server.Do(p.t, "PUT", "/v1/networks/"+url.PathEscape(name), `{"length":64}`)
	p.visit(server.URL)
	p.click("#networks-list li:last-child a")
	p.wait("#networks-name", name)

	file := writeFile(p.t, "Ann's $list `1`.csv", "id,hex,note\n<i>id</i>,0123456789abcdef,<i>note</i>\n")
	p.choose("#upload", file)
	p.wait("#codes", "<i>id</i>")
	if out := p.runCurl(filepath.Dir(file)); !strings.Contains(out, `"replaced":1`) {
		p.t.Errorf("the curl command did not send the same file to the same network:\n%s", out)
	}
	p.click("#study summary")
	p.press("#noise", home)
	p.waitForRecall("<i>id</i>")
	p.wait("#recall-answer dl", "<i>note</i>")
	p.wait("#overlaps-plot", "<i>id</i>")
	if n := p.count("i"); n > 0 {
		p.t.Errorf("%d names became markup", n)
	}
	p.reload()
	p.wait("#networks-name", name)
}

// checkInView checks that an element is on the screen, and not covered.
func (p tab) checkInView(selector string) {
	p.t.Helper()
	const inView = `(selector) => {
		const box = document.querySelector(selector).getBoundingClientRect();
		return document.elementFromPoint(box.x + 5, box.y + box.height / 2)?.closest(selector) != null;
	}`
	if !call[bool](p, inView, selector) {
		p.t.Errorf("%s is off the screen, or covered", selector)
	}
}

func onAPhone(p tab) {
	server := rig.Start(p.t, "")
	p.visit(server.URL)
	p.resize(360, 740)
	p.tap("#networks-start")
	p.waitForRecall("boat")
	p.tap(`#pens label:has([value="unknown"])`)
	p.tap("#probe")
	p.wait("#curl", "?")
	p.waitForRecall("boat")
	p.inspect("phone-networks")
	p.press("#lookup", strings.Repeat("0f", 72)+enter)
	p.wait("#lookup-answer .verdict", "no match")
	p.checkInView("#lookup-answer .verdict")
	p.inspect("phone-lookup")
	p.tap("#lookup-form summary")
	p.addCondition("#lookup-form", "source", "is not", "spam")
	p.inspect("phone-options")

	p.tap("#recognisers-tab")
	p.tap("#recognisers-start")
	p.wait("#currents-plot .series", "")
	p.checkInView("#word-answer .verdict")
	p.inspect("phone-recognisers")

	p.visit(server.URL + "/docs")
	p.wait(".opblock-summary-control", "")
	if p.count(`meta[name="viewport"]`) != 1 {
		p.t.Error("the reference has no viewport")
	}
}

func missingNameOpensNothingAndTakenNameIsRefused(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/kept", `{"length":256}`)
	p.visit(server.URL + "/#networks=gone")
	p.wait("#networks-missing", "no network called “gone”")
	p.click("#networks aside summary")
	p.press("#networks-form [name=name]", "kept"+enter)
	p.wait("#notice", "already a network called “kept”")
	if p.count("#networks-open[hidden]") != 1 {
		p.t.Error("another network is open")
	}
	p.click("#networks-list a")
	p.wait("#networks-name", "kept")
	p.checkEmpty("#notice-text")
}

func absentServerAndRefusedMicrophoneAreExplained(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/recognisers/home", "{}")
	// The browsers are set to lend their microphones, so the proxy has them refuse.
	proxy := proxyTo(p.t, server)
	proxy.ModifyResponse = func(answer *http.Response) error {
		answer.Header.Set("Permissions-Policy", "microphone=()")
		answer.Header.Set("Feature-Policy", "microphone 'none'")
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	p.visit(front.URL + "/#recognisers")
	p.click("#try-record")
	p.wait("#notice", "Allow it for this site")

	front.Close()
	for _, button := range []string{"#try-record", "#live"} {
		p.click("#notice-close")
		p.click(button)
		p.wait("#notice", "cannot be reached")
	}
}

func aPageThatFailedToLoadCanTryAgain(p tab) {
	server := rig.Start(p.t, rig.APIKey)
	server.Do(p.t, "PUT", "/v1/networks/photos", `{"length":8}`)
	server.Do(p.t, "POST", "/v1/networks/photos/codes", `{"codes":[{"id":"holiday/2024/IMG_0001.jpg","hex":"0f","metadata":{"by":"Ann"}}]}`)
	p.resize(360, 740)
	p.visit(server.URL)
	p.press("#key-cancel", enter)
	p.wait("#notice", "Press Key")
	p.checkInView("#key-change")
	p.inspect("phone-unloaded")
	p.click("#unloaded-retry")
	p.enterKey(rig.APIKey)
	p.wait("#codes small", "by: Ann")
	if call[bool](p, `() => { const id = document.querySelector("#codes span"); return id.scrollWidth > id.clientWidth }`) {
		p.t.Error("the code's id is cut short")
	}
}
