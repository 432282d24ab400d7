package browser

import (
	"slices"

	"github.com/engram/engram/acceptance/internal/rig"
)

// These are WebDriver's names for keys. Shift stays down for the rest of the keys that are sent with it.
const (
	backspace  = "\ue003"
	tabKey     = "\ue004"
	enter      = "\ue006"
	shift      = "\ue008"
	home       = "\ue011"
	arrowRight = "\ue014"
	arrowDown  = "\ue015"
)

type point struct{ X, Y int }

// centre scrolls an element into the middle of the window, and returns where it is.
func (p tab) centre(selector string) point {
	p.t.Helper()
	// What is still loading could move the element before the pointer gets there, or replace it.
	const find = `(selector) => {
		const element = document.querySelector(selector);
		const isLoading = document.getElementById("busy-text")?.textContent.startsWith("Loading");
		if (isLoading || !element?.checkVisibility({visibilityProperty: true})) return null;
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		return {x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2)};
	}`
	var at *point
	p.until(selector+" to show", func() bool {
		at = call[*point](p, find, selector)
		return at != nil
	})
	return *at
}

var (
	pointerDown = object{"type": "pointerDown", "button": 0}
	pointerUp   = object{"type": "pointerUp", "button": 0}
)

func moveTo(to point) object { return object{"type": "pointerMove", "x": to.X, "y": to.Y} }

// perform has a "mouse" or a "touch" go through some actions.
func (p tab) perform(pointer string, actions []object) {
	p.t.Helper()
	source := object{"type": "pointer", "id": pointer, "parameters": object{"pointerType": pointer}, "actions": actions}
	p.do("input.performActions", object{"actions": []object{source}})
}

// stroke puts a pointer down at a point, takes it through some others, and lifts it.
func (p tab) stroke(pointer string, from point, through ...point) {
	p.t.Helper()
	actions := []object{moveTo(from), pointerDown}
	for _, to := range through {
		actions = append(actions, moveTo(to))
	}
	p.perform(pointer, append(actions, pointerUp))
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.stroke("mouse", p.centre(selector))
}

func (p tab) tap(selector string) {
	p.t.Helper()
	p.stroke("touch", p.centre(selector))
}

// agree does something that must make the page ask a question, and agrees.
func (p tab) agree(cause func()) {
	p.t.Helper()
	before := p.questionsAnswered()
	cause()
	p.until("a question", func() bool { return p.questionsAnswered() > before })
}

// confirm clicks, and agrees to the question that follows.
func (p tab) confirm(selector string) {
	p.t.Helper()
	p.agree(func() { p.click(selector) })
}

// press sends keys to an element.
func (p tab) press(selector, keys string) {
	p.t.Helper()
	p.wait(selector, "")
	p.run(`(selector) => document.querySelector(selector).focus()`, selector)
	var actions, last []object
	for _, r := range keys {
		key := string(r)
		actions = append(actions, object{"type": "keyDown", "value": key})
		release := object{"type": "keyUp", "value": key}
		if key == shift {
			last = append(last, release)
		} else {
			actions = append(actions, release)
		}
	}
	source := object{"type": "key", "id": "keyboard", "actions": slices.Concat(actions, last)}
	p.do("input.performActions", object{"actions": []object{source}})
}

// retype replaces what a field holds.
func (p tab) retype(selector, keys string) {
	p.t.Helper()
	p.wait(selector, "")
	p.run(`(selector) => document.querySelector(selector).select()`, selector)
	p.press(selector, backspace+keys)
}

// set gives a field a value at once, as pasting does. A list takes the text of an option.
func (p tab) set(selector, value string) {
	p.t.Helper()
	p.wait(selector, "")
	p.run(`(selector, value) => {
		const field = document.querySelector(selector);
		if (field.options) [...field.options].find((option) => option.text === value).selected = true;
		else field.value = value;
		for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {bubbles: true}));
	}`, selector, value)
}

// choose gives files to a file input.
func (p tab) choose(selector string, files ...string) {
	p.t.Helper()
	var found struct{ Nodes []struct{ SharedID string } }
	locator := object{"type": "css", "value": selector}
	rig.Must(p.t, p.send("browsingContext.locateNodes", object{"context": p.id, "locator": locator}, &found))
	if len(found.Nodes) != 1 {
		p.t.Fatalf("%d elements match %s, want 1", len(found.Nodes), selector)
	}
	p.do("input.setFiles", object{"element": object{"sharedId": found.Nodes[0].SharedID}, "files": files})
}

// drop drops files on an element. WebDriver cannot drag from the desktop, so they come through an input of its own.
func (p tab) drop(selector string, files ...string) {
	p.t.Helper()
	p.wait(selector, "")
	p.run(`() => document.body.append(Object.assign(document.createElement("input"), {id: "dragged", type: "file", multiple: true}))`)
	p.choose("#dragged", files...)
	p.run(`(selector) => {
		const input = document.getElementById("dragged");
		const dataTransfer = new DataTransfer();
		for (const file of input.files) dataTransfer.items.add(file);
		input.remove();
		const zone = document.querySelector(selector);
		const fire = (type) => zone.dispatchEvent(new DragEvent(type, {dataTransfer, bubbles: true, cancelable: true}));
		fire("dragover");
		fire("drop");
	}`, selector)
}
