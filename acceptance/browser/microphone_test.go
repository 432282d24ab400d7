package browser

import (
	"os"
	"strings"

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

// waitForSeconds waits until a button says that it has recorded so many seconds.
func (p tab) waitForSeconds(button string, seconds int) {
	p.t.Helper()
	p.until("the recording to go on", func() bool {
		return call[int](p, `(button) => Number(document.querySelector(button).dataset.seconds ?? 0)`, button) >= seconds
	})
}

// recordWord stops a recording once the microphone has said its word.
func (p tab) recordWord(button string) {
	p.t.Helper()
	p.waitForSeconds(button, 2)
	p.click(button)
}

// recordingAndListening needs only that the microphone gives some sound.
func recordingAndListening(p tab) {
	server := rig.Start(p.t, rig.APIKey)
	p.openHome(server, "lights")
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
	p.recordWord("#teach-record")
	p.wait("#teach-status", " s as lights.")
	p.wait("#recognisers-summary", "2 spoken words")

	p.click("#try-record")
	p.recordWord("#try-record")
	p.wait("#word-answer .verdict", "lightsmatch")
	p.click("#word-study summary")
	p.checkStrokes("#currents-plot", 10)

	p.click("#live")
	p.wait("#detections", "lights")
	p.inspect("speech")
	p.confirm(`[aria-label="Delete the word lights"]`)
	p.wait("#recognisers-summary", "1 spoken word")
	p.checkEmpty("#word-answer")
}

func stopKeepsATakeAndDiscardDoesNot(p tab) {
	server := rig.Start(p.t, "")
	p.openHome(server)
	p.click("#teach-counter")
	p.click("#teach-record")
	p.waitForSeconds("#teach-record", 4)
	p.inspect("recording")
	p.click("#busy-stop")
	p.wait("#teach-status", "The recording: kept")
	p.wait("#counter-examples .chip", "")

	p.click("#teach-record")
	p.waitForSeconds("#teach-record", 1)
	p.checkEmpty("#teach-status")
	p.click("#busy-cancel")
	p.wait("#teach-record[aria-pressed=false]", "")
	p.checkEmpty("#teach-status", "#notice-text")
	if got := server.Do(p.t, "GET", "/v1/recognisers/home", ""); strings.Count(got, `"id"`) != 1 {
		p.t.Errorf("there is not one counter-example: %s", got)
	}
}

func aRecordingThatIsCutOffSaysSo(p tab) {
	p.openHome(rig.Start(p.t, ""))
	// At this rate, the page takes a second or two of sound for a minute.
	p.run(`() => { Object.defineProperty(AudioContext.prototype, "sampleRate", {get: () => 1000}) }`)
	p.press("#word", "endless")
	p.click("#teach-record")
	p.wait("#teach-status .warning", "cut off at its limit of 60 s")
	p.click("#try-record")
	p.wait("#notice", "cut off at its limit of 60 s")
}

func listeningGoesOnWhileTeaching(p tab) {
	p.openHome(rig.Start(p.t, ""), "music")
	p.click("#live")
	p.wait("#live-status", "Listening")
	p.press("#word", "lights")
	p.click("#teach-record")
	p.waitForSound("#teach-record")
	p.click("#busy-cancel")
	p.choose("#teach-files", sample("lights-1"), sample("lights-2"))
	p.wait("#recognisers-summary", "2 spoken words")
	if p.speaks {
		p.wait("#detections", "lights")
	}

	p.click("#live-form summary")
	p.press(option("#live-options", "threshold"), "0.9"+tabKey)
	p.wait("#curl", "threshold=0.9")
	p.wait("#live-status", "Listening")
	p.wait("#live[aria-pressed=true]", "")
	p.click("#busy-stop")
	p.wait("#live-status", "Stopped")
	p.checkEmpty("#notice-text")
}
