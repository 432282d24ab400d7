package browser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv/launch"
)

// proxyTo returns a proxy in front of a server.
func proxyTo(t *testing.T, server rig.Client) *httputil.ReverseProxy {
	t.Helper()
	target, err := url.Parse(server.URL)
	rig.Must(t, err)
	return httputil.NewSingleHostReverseProxy(target)
}

// holdingProxy returns a proxy in front of a server, and a function that holds its POSTs back while something is done.
func holdingProxy(t *testing.T, server rig.Client) (front rig.Client, hold func(meanwhile func())) {
	t.Helper()
	var held sync.Mutex
	proxy := proxyTo(t, server)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			held.Lock()
			defer held.Unlock()
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	return rig.Client{URL: listener.URL}, func(meanwhile func()) {
		held.Lock()
		defer held.Unlock()
		meanwhile()
	}
}

func referenceCallsTheAPIUnderAPathPrefix(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/behind-a-prefix", `{"length":8}`)
	proxy := httptest.NewServer(http.StripPrefix("/engram", proxyTo(p.t, server)))
	defer proxy.Close()

	p.visit(proxy.URL + "/engram/docs")
	p.click(`#operations-Networks-listNetworks .opblock-summary-control`)
	p.click(`.try-out__btn`)
	p.click(`.execute`)
	p.wait(`.live-responses-table`, "behind-a-prefix")
}

func listedOriginCanCallTheAPI(p tab) {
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
	server := launch.ForTest(p.t, exec.Command(launch.Binary(p.t), "--api-key=key", "--cors-origins="+origins))

	p.visit(listed.URL + "#" + server.URL)
	p.wait("p", "201 true")
}

func referenceExampleOfNDJSONIsAccepted(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/n", `{"length":64}`)
	p.visit(server.URL + "/docs")
	p.click(`#operations-Codes-upsertCodes .opblock-summary-control`)
	p.click(`.try-out__btn`)
	p.retype(`[data-param-name="name"] input`, "n")
	p.press(`.body-param-content-type select`, arrowDown)
	p.wait(`.body-param__text`, `{"id":"cat"`)
	p.click(`.execute`)
	p.wait(`.live-responses-table`, `"created": 2`)
}
