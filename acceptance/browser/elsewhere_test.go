package browser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv/launch"
)

func TestTheReferenceCallsTheAPIUnderAPathPrefix(t *testing.T) {
	server := rig.Start(t, "")
	server.Do(t, "PUT", "/v1/networks/behind-a-prefix", `{"length":8}`)
	target, err := url.Parse(server.URL)
	rig.Must(t, err)
	proxy := httptest.NewServer(http.StripPrefix("/engram", httputil.NewSingleHostReverseProxy(target)))
	defer proxy.Close()

	page := openTab(t, proxy.URL+"/engram/docs")
	page.click(`#operations-Networks-listNetworks .opblock-summary-control`)
	page.click(`.try-out__btn`)
	page.click(`.execute`)
	page.wait(`.live-responses-table`, "behind-a-prefix")
}

func TestAListedOriginsPageCanCallTheAPI(t *testing.T) {
	// The page takes the server's address from its own fragment.
	site := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!DOCTYPE html><p></p><script>
			fetch(location.hash.slice(1) + "/v1/networks/n", {
				method: "PUT", body: '{"length":8}', headers: { Authorization: "Bearer key", "Content-Type": "application/json" },
			}).then((answer) => answer.status + " " + answer.headers.has("X-Request-Id"), () => "blocked")
				.then((text) => { document.querySelector("p").textContent = text; });
		</script>`)
	})
	listed := httptest.NewServer(site)
	defer listed.Close()
	origins := strings.Join([]string{"https://app.example", listed.URL + "/"}, ",")
	server := launch.ForTest(t, exec.Command(launch.Binary(t), "--api-key=key", "--cors-origins="+origins))

	openTab(t, listed.URL+"#"+server.URL).wait("p", "201 true")
}

func TestTheReferencesNDJSONExampleIsAccepted(t *testing.T) {
	server := rig.Start(t, "")
	server.Do(t, "PUT", "/v1/networks/n", `{"length":64}`)
	page := openTab(t, server.URL+"/docs")
	page.click(`#operations-Codes-upsertCodes .opblock-summary-control`)
	page.click(`.try-out__btn`)
	page.retype(`[data-param-name="name"] input`, "n")
	page.press(`.body-param-content-type select`, kb.ArrowDown)
	page.wait(`.body-param__text`, `{"id":"cat"`)
	page.click(`.execute`)
	page.wait(`.live-responses-table`, `"created": 2`)
}
