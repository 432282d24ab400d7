package browser

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/engram/engram/acceptance/internal/rig"
)

var screenshots = flag.String("screenshots", "", "a folder in which to save screenshots")

// tab is one scenario's page. An uncaught exception, or anything that the
// content policy blocks, fails the test.
type tab struct {
	browser
	t  *testing.T
	id string
}

func (b browser) openTab(t *testing.T) tab {
	t.Helper()
	var created struct{ Context string }
	rig.Must(t, b.send("browsingContext.create", object{"type": "tab"}, &created))
	p := tab{b, t, created.Context}
	t.Cleanup(func() {
		p.do("browsingContext.close", object{})
		for _, text := range b.takeErrors() {
			t.Errorf("the page logged: %s", text)
		}
	})
	p.resize(1280, 1000)
	return p
}

// do runs a command on this tab.
func (p tab) do(method string, params object) {
	p.t.Helper()
	params["context"] = p.id
	rig.Must(p.t, p.send(method, params, nil))
}

func (p tab) visit(url string) {
	p.t.Helper()
	p.do("browsingContext.navigate", object{"url": url, "wait": "complete"})
}

func (p tab) reload() {
	p.t.Helper()
	// Firefox may say that it is complete while the old page is still there.
	p.run(`() => { window.isOld = true }`)
	p.do("browsingContext.reload", object{"wait": "complete"})
	p.until("the new page", func() bool { return !call[bool](p, `() => window.isOld`) })
}

func (p tab) resize(width, height int) {
	p.t.Helper()
	p.do("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
}

// call runs a JavaScript function in the page.
func call[T any](p tab, function string, args ...string) T {
	p.t.Helper()
	list, err := json.Marshal(append([]string{}, args...))
	rig.Must(p.t, err)
	expression := fmt.Sprintf("JSON.stringify((%s)(...%s) ?? null)", function, list)
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	params := object{"expression": expression, "target": object{"context": p.id}, "awaitPromise": false}
	rig.Must(p.t, p.send("script.evaluate", params, &answer))
	if answer.ExceptionDetails != nil {
		p.t.Fatalf("%s: %s", expression, answer.ExceptionDetails.Text)
	}
	var value T
	rig.Must(p.t, json.Unmarshal([]byte(answer.Result.Value), &value))
	return value
}

// run runs a JavaScript function in the page for its effect.
func (p tab) run(function string, args ...string) {
	p.t.Helper()
	call[struct{}](p, function, args...)
}

// until waits for something to be so.
func (p tab) until(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience / 2); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s. The page says: %.3000q", what, call[string](p, `() => document.body.innerText`))
		}
	}
}

// shows tells whether a visible element that matches the selector holds the text.
func (p tab) shows(selector, text string) bool {
	p.t.Helper()
	return call[bool](p, `(selector, text) => [...document.querySelectorAll(selector)]
		.some((e) => e.checkVisibility({visibilityProperty: true}) && e.textContent.includes(text))`, selector, text)
}

// wait waits until the page shows the text.
func (p tab) wait(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("%s to show %q", selector, text), func() bool { return p.shows(selector, text) })
}

func (p tab) text(selector string) string {
	p.t.Helper()
	return call[string](p, `(selector) => document.querySelector(selector).textContent`, selector)
}

// checkEmpty checks that elements hold no text.
func (p tab) checkEmpty(selectors ...string) {
	p.t.Helper()
	for _, selector := range selectors {
		if text := p.text(selector); text != "" {
			p.t.Errorf("%s still says %q", selector, text)
		}
	}
}

// checkValues checks what the fields that match a selector hold.
func (p tab) checkValues(selector string, want ...string) {
	p.t.Helper()
	got := call[[]string](p, `(selector) => [...document.querySelectorAll(selector)].map((e) => e.value)`, selector)
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		p.t.Errorf("%s holds %q, want %q", selector, got, want)
	}
}

func (p tab) count(selector string) int {
	p.t.Helper()
	return call[int](p, `(selector) => document.querySelectorAll(selector).length`, selector)
}

// download clicks, and returns the file that the browser then saves under a name.
func (p tab) download(selector, name string) string {
	p.t.Helper()
	folder := p.t.TempDir()
	behaviour := object{"type": "allowed", "destinationFolder": folder}
	rig.Must(p.t, p.send("browser.setDownloadBehavior", object{"downloadBehavior": behaviour}, nil))
	p.click(selector)
	var content []byte
	p.until(name+" to be saved", func() bool {
		// A browser gives the file its name, or its content, only when it is whole.
		content, _ = os.ReadFile(filepath.Join(folder, name))
		return len(content) > 0
	})
	return string(content)
}

// inspect checks that nothing overflows the window's width and that every
// control has a name for a screen reader. It saves screenshots if asked to.
func (p tab) inspect(name string) {
	p.t.Helper()
	if *screenshots != "" {
		p.screenshot(name, "viewport")
		p.screenshot(name+"-whole", "document")
		// Chromium puts its scroll bar back a moment later, which moves what a click is aimed at.
		time.Sleep(200 * time.Millisecond)
	}
	if excess := call[int](p, `() => document.documentElement.scrollWidth - document.documentElement.clientWidth`); excess > 0 {
		p.t.Errorf("%s is %d pixels too wide", name, excess)
	}
	unnamed := call[[]string](p, `() => [...document.querySelectorAll("a, button, input, select, textarea, progress")]
		.filter((e) => e.checkVisibility() && !e.ariaHidden && !e.ariaLabel && !e.labels?.length)
		.filter((e) => !(e.matches("a, button") && e.textContent.trim()))
		.map((e) => e.outerHTML)`)
	if len(unnamed) > 0 {
		p.t.Errorf("%s has controls with no name: %s", name, unnamed)
	}
}

func (p tab) screenshot(name, origin string) {
	p.t.Helper()
	var image struct{ Data []byte }
	rig.Must(p.t, p.send("browsingContext.captureScreenshot", object{"context": p.id, "origin": origin}, &image))
	test, _, _ := strings.Cut(p.t.Name(), "/")
	file := fmt.Sprintf("%s-%s.png", strings.ToLower(strings.TrimPrefix(test, "Test")), name)
	rig.Must(p.t, os.WriteFile(filepath.Join(*screenshots, file), image.Data, 0o644))
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	rig.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// checkHolds checks that a text, such as an answer of the server, holds each part.
func checkHolds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s is not in %s", part, text)
		}
	}
}
