package browser

import (
	"os/exec"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv/launch"
)

func streamingEvents(p tab) {
	server := launch.ForTest(p.t, exec.Command(launch.Binary(p.t)))
	p.visit(server.URL + "/#recognisers")
	p.click("#recognisers-start")
	p.wait("#currents-plot .series", "")
	p.click("#live-events")
	p.click("#feed-examples :nth-child(2)")
	p.wait("#detections li:first-child", "rise")
	p.choose("#live-file", sample("lights-1"))
	p.wait("#notice", "This is audio")
	wave := p.download(`[aria-label="Save example 1 of wave as a file"]`, "example 1 of wave.json")
	p.choose("#live-file", writeFile(p.t, "wave.json", wave))
	p.wait("#detections li:first-child", "wave")
	p.inspect("live-events")
	p.click("#live-events")
	p.wait("#live-status", "Stopped.")
	if p.shows("#pads", "") || p.count("#detections li") != 2 {
		p.t.Errorf("the channels are still offered, or there are not two detections: %s", p.text("#detections"))
	}

	p.click("#live-events")
	p.wait("#pads", "39")
	server.Stop()
	p.wait("#notice", "shutting down")
}

// The word is so slow, and its resolution so coarse, that the clock alone would take hours to decide it.
func aPauseDecidesTappedEvents(p tab) {
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/recognisers/slow", `{"channels":4,"resolution":600}`)
	server.Do(p.t, "POST", "/v1/recognisers/slow/words/chord/examples",
		`{"events":[{"channel":0,"time":0},{"channel":1,"time":0},{"channel":2,"time":0},{"channel":3,"time":0}]}`)
	p.visit(server.URL + "/#recognisers")
	p.resize(360, 740)
	p.click("#live-form summary")
	p.press(option("#live-options", "flush_after"), "1")
	p.tap("#live-events")
	p.wait("#curl", "flush_after=1")
	p.press("#pads button", "012"+tabKey+enter)
	p.wait("#detections", "chord")
	p.wait("#live-status", "Listening")
	p.checkInView("#detections li")
	p.inspect("phone-live-events")
}
