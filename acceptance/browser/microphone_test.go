package browser

import (
	"os"

	"github.com/engram/engram/acceptance/internal/rig"
)

// openHome opens a recogniser of speech that knows some of the samples' words.
func (p tab) openHome(server rig.Client, words ...string) {
	p.t.Helper()
	server.Do(p.t, "PUT", "/v1/recognisers/home", "{}")
	for _, word := range words {
		for _, take := range []string{"-1", "-2"} {
			clip, err := os.ReadFile(sample(word + take))
			rig.Must(p.t, err)
			server.Send(p.t, "POST", "/v1/recognisers/home/words/"+word+"/examples", "audio/wav", string(clip))
		}
	}
	p.visit(server.URL + "/#recognisers=home")
	if server.Key != "" {
		p.enterKey(server.Key)
	}
	p.wait("#recognisers-name", "home")
}

// waitForSound waits until a button shows the level of the microphone.
func (p tab) waitForSound(button string) {
	p.t.Helper()
	p.wait(button+`[style*="--level"]`, "")
}

// recordingAndListening needs only that the microphone gives some sound.
func recordingAndListening(p tab) {
	server := rig.Start(p.t, rig.APIKey)
	p.openHome(server, "lights")
	p.press("#word", "cancelled")
	p.click("#teach-record")
	p.waitForSound("#teach-record")
	p.click("#busy-stop")
	p.wait("#teach-record[aria-pressed=false]", "")

	p.click("#try-record")
	p.waitForSound("#try-record")
	p.click("#try-record")
	p.wait("#word-answer .verdict", "match")
	p.wait("#recognisers-summary", "1 spoken word")

	p.click("#live-form summary")
	p.press(option("#live-options", "threshold"), "0.9")
	p.pickWord("#live-options", "lights")
	p.press(option("#live-options", "flush_after"), "0.5")
	p.click("#live")
	p.wait("#live-status", "Listening")
	checkHolds(p.t, p.text("#curl"), "threshold=0.9", "words=lights", "flush_after=0.5")
	p.click("#live-mute")
	p.waitForSound("#live")
	p.click("#live")
	p.wait("#live-status", "Stopped")
	p.checkEmpty("#notice-text", "#teach-status")
}

func speakingAWord(p tab) {
	if !p.speaks {
		p.t.Skip("this browser's fake microphone gives only a tone")
	}
	p.openHome(rig.Start(p.t, ""), "music")
	p.press("#word", "lights")
	p.click("#teach-record")
	p.retype("#word", "typed too late")
	p.wait("#teach-status", " s as lights.")
	p.wait("#recognisers-summary", "2 spoken words")

	p.click("#try-record")
	p.wait("#word-answer .verdict", "lightsmatch")
	p.click("#word-study summary")
	p.checkStrokes("#currents-plot", 10)

	p.click("#live")
	p.wait("#detections", "lights")
	p.inspect("speech")
	p.confirm(`[aria-label="Delete the word lights"]`)
	p.wait("#recognisers-summary", "1 spoken word")
	p.checkEmpty("#detections", "#word-answer")
}
