package browser

import (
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

	p.click("#key-change")
	p.enterKey(rig.ReadKey)
	p.wait("#codes-hint", "read key")
	p.click("#probe")
	p.wait("#recall-verdict .badge", "")
	p.click("#example-shapes")
	p.wait("#notice", "read key")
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
	p.click("#recall")
	p.waitForRecall("<i>id</i>")
	p.wait("#recall-details", "<i>note</i>")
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

	p.do(chromedp.TapXY(p.centre("#recognisers-tab")))
	p.do(chromedp.TapXY(p.centre("#recognisers-start")))
	p.wait("#raster-plot .series", "")
	p.inspect("phone-recognisers")
}
