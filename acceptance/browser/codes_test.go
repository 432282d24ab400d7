package browser

import (
	"fmt"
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

func lookingUpWhatIsTyped(p tab) {
	p.openHashes()
	p.wait("#network-rule", "within 6 bits")
	p.press("#lookup", "9e3779b97f4a7c14"+enter)
	p.wait("#lookup-answer .verdict", "twinmatch")
	p.wait("#lookup-answer dl", "1790123456789012345")
	p.inspect("lookup")

	p.retype("#lookup", "0123456789abcde")
	p.checkEmpty("#lookup-answer")
	p.press("#lookup", "f"+enter)
	p.wait("#lookup-answer", "No code lies within 6 bits")
	p.retype("#lookup", "0123"+enter)
	p.wait("#notice", "64")

	p.click("#lookup-form summary")
	p.press("#lookup-group", "video")
	p.set("#lookup", hash(31)+"\n"+hash(32)+"\n"+hash(55))
	p.press("#lookup", enter)
	p.wait("#lookup-answer tbody tr:first-child", "v32h3")

	p.click("#duplicates-form button")
	p.wait("#duplicates", "twin")
	p.click("#network-settings summary")
	p.click("#analyse")
	p.wait("#analysis", "1 bit apart")
	p.inspect("jobs")

	p.click(`#networks-list li:last-child a`)
	p.wait("#networks-name", "other")
	p.checkEmpty("#lookup-answer", "#duplicates", "#analysis", "#codes")
}

func lookingAfterCodes(p tab) {
	server := p.openHashes()
	p.click("#codes-next")
	p.wait("#codes", "h99")
	p.click("#codes-previous")
	p.wait("#codes", "h01")

	p.press("#codes-id", "twin"+enter)
	p.wait("#codes [aria-pressed=true]:only-child", "twin")
	p.checkValues("#code-metadata", `{"post":1790123456789012345}`)
	p.click("#code-near")
	p.wait("#lookup-answer .verdict", "h00match")
	p.retype("#code-pattern", "0123456789abcdef")
	p.click("#code-save")
	p.wait("#curl", "0123456789abcdef")
	if got := server.Do(p.t, "GET", "/v1/networks/hashes/codes/twin", ""); !strings.Contains(got, `"0123456789abcdef"`) || !strings.Contains(got, "1790123456789012345") {
		p.t.Errorf("the edit stored %s", got)
	}
	p.confirm("#code-delete")
	p.wait("#networks-summary", "100 codes")

	p.retype("#codes-id", "")
	p.press("#codes-filter", `{"video":"v3"}`+enter)
	p.wait("#codes", "h39")
	p.confirm("#codes-purge")
	p.wait("#networks-summary", "90 codes")

	p.click("#codes-add")
	p.press("#code-id", "h00"+tabKey+"fedcba9876543210")
	p.click("#code-save")
	p.wait("#notice", "already a code called “h00”")
	p.retype("#code-id", "new")
	p.click("#code-save")
	p.wait("#codes [aria-pressed=true]:only-child", "new")

	p.click("#network-settings summary")
	p.retype("#default-radius", "9"+enter)
	p.wait("#network-rule", "within 9 bits")
}
