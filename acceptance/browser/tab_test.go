// Package browser tests the console in Chromium, against the real server.
package browser

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "a folder in which to save screenshots")

func TestMain(m *testing.M) { rig.Main(m) }

// tab is a browser of its own. An uncaught exception, or anything that the
// content policy blocks, fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T, url string, extra ...chromedp.ExecAllocatorOption) tab {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], extra, []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, closeAllocator := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, watched := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range messages {
			// The browser logs each refusal by the server, which tests cause on purpose.
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == "error") {
				t.Errorf("the page logged: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		closeAllocator()
		cancel()
		<-watched
	})
	p := tab{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 1000), chromedp.Navigate(url))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	rig.Must(p.t, chromedp.Do(p.ctx, steps...))
}

// call runs a JavaScript function in the page.
func call[T any](p tab, function string, args ...string) T {
	p.t.Helper()
	list, err := json.Marshal(append([]string{}, args...))
	rig.Must(p.t, err)
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, list)))
	rig.Must(p.t, err)
	return value
}

// wait waits until a visible element that matches the selector holds the text.
func (p tab) wait(selector, text string) {
	p.t.Helper()
	const shown = `(selector, text) => [...document.querySelectorAll(selector)].some((e) => e.checkVisibility({visibilityProperty: true}) && e.textContent.includes(text))`
	for deadline := time.Now().Add(20 * time.Second); !call[bool](p, shown, selector, text); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%s never showed %q. The page says: %.2000q", selector, text, call[string](p, `() => document.body.innerText`))
		}
	}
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

func (p tab) value(selector string) string {
	p.t.Helper()
	return call[string](p, `(selector) => document.querySelector(selector).value`, selector)
}

// retype replaces what a field holds.
func (p tab) retype(selector, keys string) {
	p.t.Helper()
	p.wait(selector, "")
	call[bool](p, `(selector) => { document.querySelector(selector).select(); return true; }`, selector)
	p.press(selector, kb.Backspace+keys)
}

func (p tab) count(selector string) int {
	p.t.Helper()
	return call[int](p, `(selector) => document.querySelectorAll(selector).length`, selector)
}

// centre scrolls an element into the middle of the window, and returns where it is.
func (p tab) centre(selector string) (x, y float64) {
	p.t.Helper()
	p.wait(selector, "")
	at := call[[2]float64](p, `(selector) => {
		const element = document.querySelector(selector);
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	}`, selector)
	return at[0], at[1]
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.centre(selector)))
}

// press sends keys to an element.
func (p tab) press(selector, keys string) {
	p.t.Helper()
	p.wait(selector, "")
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// confirm clicks, and agrees to the question that follows.
func (p tab) confirm(selector string) {
	p.t.Helper()
	p.agreeNext()
	p.click(selector)
}

// agreeNext agrees to the page's next question.
func (p tab) agreeNext() {
	questions := chromedp.Events(p.ctx, page.JavascriptDialogOpening)
	go func() {
		for range questions {
			// Should this fail, the step that caused the question never returns.
			_, _ = chromedp.Call(p.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			return
		}
	}()
}

func (p tab) choose(selector string, files ...string) {
	p.t.Helper()
	p.do(chromedp.SetUploadFiles(chromedp.CSS(selector), files))
}

func (p tab) drop(selector string, files ...string) {
	p.t.Helper()
	x, y := p.centre(selector)
	data := &input.DragData{Files: files, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: x, Y: y, Data: data})
		rig.Must(p.t, err)
	}
}

// inspect checks that nothing overflows the window's width and that every
// control has a name for a screen reader. It saves a screenshot if asked to.
func (p tab) inspect(name string) {
	p.t.Helper()
	if *screenshots != "" {
		for suffix, capture := range map[string]chromedp.Action[[]byte]{"": chromedp.CaptureScreenshot(), "-whole": chromedp.FullScreenshot(100)} {
			image, err := chromedp.Run(p.ctx, capture)
			rig.Must(p.t, err)
			rig.Must(p.t, os.WriteFile(filepath.Join(*screenshots, name+suffix+".png"), image, 0o644))
		}
	}
	if excess := call[int](p, `() => document.documentElement.scrollWidth - document.documentElement.clientWidth`); excess > 0 {
		p.t.Errorf("%s is %d pixels too wide", name, excess)
	}
	tree, err := chromedp.Call(p.ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	rig.Must(p.t, err)
	controls := []string{`"button"`, `"link"`, `"slider"`, `"textbox"`, `"combobox"`, `"radio"`, `"checkbox"`, `"progressbar"`}
	for _, node := range tree.Nodes {
		if !node.Ignored && slices.Contains(controls, string(node.Role.Value)) && string(node.Name.Value) == `""` {
			p.t.Errorf("%s has a %s with no name", name, node.Role.Value)
		}
	}
}
