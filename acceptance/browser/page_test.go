package browser

import (
	"encoding/json"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

// enterKey answers the dialogue.
func (p tab) enterKey(key string) {
	p.t.Helper()
	p.press("#key", key+kb.Enter)
}

// runCurl runs the commands that the page shows, from a folder, and returns their output.
func (p tab) runCurl(dir string) string {
	p.t.Helper()
	testenv.Program(p.t, "curl")
	return rig.Run(p.t, []string{"ENGRAM_API_KEY=" + rig.APIKey, "DIR=" + dir}, "sh", "-ec", "cd \"$DIR\"\n"+p.text("#curl"))
}

func TestKeyIsAskedForAndNeverShown(t *testing.T) {
	server := rig.Start(t, rig.APIKey)
	p := openTab(t, server.URL)
	p.wait("#key-reason", "needs a key")
	p.inspect("key")
	p.enterKey("wrong")
	p.wait("#key-reason", "refused")
	p.enterKey(rig.APIKey)
	p.click("#networks-start")
	p.waitForRecall("boat")

	if strings.Contains(call[string](p, `() => location.href + document.documentElement.outerHTML`), rig.APIKey) {
		t.Error("the page shows the key")
	}
	server.Do(t, "DELETE", "/v1/networks/example-shapes", "")
	if out := p.runCurl(t.TempDir()); !strings.Contains(out, `"matched"`) {
		t.Errorf("the curl commands did not do it all again:\n%s", out)
	}
	p.do(chromedp.Reload())
	p.wait("#codes", "heart")

	var heart struct{ Hex string }
	rig.Must(t, json.Unmarshal([]byte(server.Do(t, "GET", "/v1/networks/example-shapes/codes/heart", "")), &heart))
	p.click("#key-change")
	p.enterKey(rig.ReadKey)
	p.wait("#codes-hint", "read key")
	p.press("#lookup", heart.Hex+kb.Enter)
	p.wait("#lookup-answer .verdict", "heartmatch")
	for _, control := range []string{"#example-shapes", "#networks-delete", "#codes-add", "#upload", "#duplicates-form"} {
		if call[bool](p, `(selector) => document.querySelector(selector).checkVisibility()`, control) {
			t.Errorf("the read key is offered %s", control)
		}
	}
	p.inspect("read-key")
}

func TestNamesAndMetadataStayText(t *testing.T) {
	const name = `<i>it's "$HOME" & 100% #1?`
	server := rig.Start(t, "")
	server.Do(t, "PUT", "/v1/networks/-first", `{"length":8}`)
	server.Do(t, "PUT", "/v1/networks/"+url.PathEscape(name), `{"length":64}`)
	p := openTab(t, server.URL)
	p.click("#networks-list li:last-child a")
	p.wait("#networks-name", name)

	file := writeFile(t, "Ann's $list `1`.csv", "id,hex,note\n<i>id</i>,0123456789abcdef,<i>note</i>\n")
	p.choose("#upload", file)
	p.wait("#codes", "<i>id</i>")
	if out := p.runCurl(filepath.Dir(file)); !strings.Contains(out, `"replaced":1`) {
		t.Errorf("the curl command did not send the same file to the same network:\n%s", out)
	}
	p.click("#study summary")
	p.press("#noise", kb.Home)
	p.waitForRecall("<i>id</i>")
	p.wait("#recall-answer dl", "<i>note</i>")
	p.wait("#overlaps-plot", "<i>id</i>")
	if n := p.count("i"); n > 0 {
		t.Errorf("%d names became markup", n)
	}
	p.do(chromedp.Reload())
	p.wait("#networks-name", name)
}

func TestOnAPhoneInTheDark(t *testing.T) {
	p := openTab(t, rig.Start(t, "").URL)
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	rig.Must(t, err)
	p.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.do(chromedp.TapXY(p.centre("#networks-start")))
	p.waitForRecall("boat")
	p.do(chromedp.TapXY(p.centre(`#pens label:has([value="unknown"])`)))
	p.do(chromedp.TapXY(p.centre("#probe")))
	p.wait("#curl", "?")
	p.waitForRecall("boat")
	p.inspect("phone-networks")
	p.press("#lookup", strings.Repeat("0f", 72)+kb.Enter)
	p.wait("#lookup-answer .verdict", "no match")
	const onScreen = `(selector) => {
		const box = document.querySelector(selector).getBoundingClientRect();
		return document.elementFromPoint(box.x + 5, box.y + box.height / 2)?.closest(selector) != null;
	}`
	if !call[bool](p, onScreen, "#lookup-answer .verdict") {
		t.Error("the answer is off the screen, or covered")
	}

	p.do(chromedp.TapXY(p.centre("#recognisers-tab")))
	p.do(chromedp.TapXY(p.centre("#recognisers-start")))
	p.wait("#currents-plot .series", "")
	p.inspect("phone-recognisers")
}

func TestAMissingNameOpensNothingAndATakenNameIsRefused(t *testing.T) {
	server := rig.Start(t, "")
	server.Do(t, "PUT", "/v1/networks/kept", `{"length":256}`)
	p := openTab(t, server.URL+"/#networks=gone")
	p.wait("#networks-missing", "no network called “gone”")
	p.click("#networks aside summary")
	p.press("#networks-form [name=name]", "kept"+kb.Enter)
	p.wait("#notice", "already a network called “kept”")
	if p.count("#networks-open[hidden]") != 1 {
		t.Error("another network is open")
	}
	p.click("#networks-list a")
	p.wait("#networks-name", "kept")
	p.checkEmpty("#notice-text")
}

func TestAServerThatIsAwayAndARefusedMicrophoneAreExplained(t *testing.T) {
	server := rig.Start(t, "")
	server.Do(t, "PUT", "/v1/recognisers/home", "{}")
	target, err := url.Parse(server.URL)
	rig.Must(t, err)
	front := httptest.NewServer(httputil.NewSingleHostReverseProxy(target))
	defer front.Close()
	p := openTab(t, front.URL+"/#recognisers",
		chromedp.Flag("use-fake-device-for-media-stream", true), chromedp.Flag("deny-permission-prompts", true))
	p.click("#try-record")
	p.wait("#notice", "Allow it for this site")

	front.Close()
	for _, button := range []string{"#try-record", "#live"} {
		p.click("#notice-close")
		p.click(button)
		p.wait("#notice", "cannot be reached")
	}
}
