// Package browser tests the console in Chromium and Firefox, against the real server.
package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

func TestMain(m *testing.M) { rig.Main(m) }

// scenarios are run in each browser, as subtests of the same names.
var scenarios = []func(tab){
	keyIsAskedForAndNeverShown,
	readKeyCanTryWordsButNotTeach,
	namesAndMetadataStayText,
	onAPhone,
	missingNameOpensNothingAndTakenNameIsRefused,
	absentServerAndRefusedMicrophoneAreExplained,
	aPageThatFailedToLoadCanTryAgain,

	lookingUpWhatIsTyped,
	lookingUpWithOptions,
	aModelsLuckyMatchIsDoubtful,
	aCopyOfABlankCodeIsDoubtful,
	lookingUpMany,
	lookUpTakesTheFilesThatUploadTakes,
	listingSeveralCodesForEachLine,
	watchingALookup,
	lookingAfterCodes,
	editingMetadataAndOutput,
	searchingExportingAndDeletingMany,
	findingDuplicates,
	savingMoreDuplicatesThanThePageHolds,
	settingDefaults,
	makingUploadingAndDeleting,
	analogueNetwork,
	noisyShapeConverges,
	drawingByPointerAndByKeyboard,
	comparingAndSimulating,
	studyingWithOwnParameters,
	deletingWhatWasFoundSaysHowMany,
	arraysAreNumberedOn,
	aMistypedNameToVoteForIsPointedOut,
	aLongCommandRuns,
	comparingByTanimoto,
	groupingCodes,
	repeatedProbesHaveOneVote,

	anOlderTabKeepsChangesToACode,
	anOlderTabKeepsChangesToTheDefaults,
	anOlderTabKeepsChangesToARecogniser,
	aRefusedWriteIsReportedAfterMovingOn,
	refusalsUseTheWordsOfThePage,

	sweepsFallIntoStep,
	teachingAndTryingFiles,
	anAnswerGoesWhileTheNextClipIsSent,
	recordingAndListening,
	speakingAWord,
	stopKeepsATakeAndDiscardDoesNot,
	aRecordingThatIsCutOffSaysSo,
	listeningGoesOnWhileTeaching,
	streamingEvents,
	aPauseDecidesTappedEvents,
	everyWordInARecordingIsListed,
	lookingAfterWords,
	settingThresholds,
	makingPhrasesAndAWakeWord,
	aWarningCanBeSeenAgain,
	severalClipsAreTaughtAllOrNothing,
	teachingRawSamples,
	playingRawSamples,
	teachingEventsMadeFromAudio,
	aCounterExampleThatHoldsAWordIsPointedOut,
	tappingAKnock,
	drawingAGesture,
	teachingASensorsFiles,

	referenceCallsTheAPIUnderAPathPrefix,
	referenceExampleOfNDJSONIsAccepted,
	listedOriginCanCallTheAPI,
}

// browser is one that is running. Its scenarios share it, each with a tab and a server of its own.
type browser struct {
	*session
	// speaks is true if the microphone says "lights" over and over, and false if it gives a tone.
	speaks bool
}

func TestChromium(t *testing.T) {
	t.Parallel()
	program := testenv.Program(t, "chromium")
	speech := filepath.Join(t.TempDir(), "microphone.wav")
	rig.Run(t, nil, "sox", sample("lights-1"), "-r", "48000", speech, "gain", "-6", "pad", "1.2", "1.8")
	args := []string{
		"--headless", "--disable-gpu", "--disable-component-update", "--disable-dev-shm-usage",
		"--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream", "--use-file-for-fake-audio-capture=" + speech,
		"--disable-features=AudioServiceSandbox", // It may not read that file.
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	options := object{"goog:chromeOptions": object{"binary": program, "args": args}}
	browser{session: start(t, options, "chromedriver", "--port"), speaks: true}.run(t)
}

// firefoxPreferences give it a microphone, and a loudspeaker, without which it processes no sound.
// They also make its pages dark, so that the two browsers cover both schemes.
const firefoxPreferences = `
user_pref("media.navigator.streams.fake", true);
user_pref("media.cubeb.force_mock_context", true);
user_pref("media.navigator.permission.disabled", true);
user_pref("dom.security.featurePolicy.header.enabled", true);
user_pref("layout.css.prefers-color-scheme.content-override", 0);
`

func TestFirefox(t *testing.T) {
	t.Parallel()
	profile := scratch(t)
	rig.Must(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	args := []string{"--headless", "--no-remote", "--profile", profile}
	browser{session: start(t, object{}, "firefox-esr", "--remote-debugging-port", args...)}.run(t)
}

// scratch returns a folder for a browser's files. Its helpers may write there
// for a moment after it has gone, which would fail a test that used TempDir.
func scratch(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "browser") //nolint:usetesting // See above.
	rig.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

// start runs a program that serves WebDriver BiDi, until the test ends.
func start(t *testing.T, capabilities object, program, portFlag string, args ...string) *session {
	t.Helper()
	port, err := testenv.FreePort()
	rig.Must(t, err)
	cmd := exec.Command(testenv.Program(t, program), append(args, fmt.Sprintf("%s=%d", portFlag, port))...)
	cmd.Env = append(cmd.Environ(), "TMPDIR="+scratch(t))
	rig.Must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	s, err := dial(fmt.Sprintf("ws://127.0.0.1:%d/session", port))
	rig.Must(t, err)
	capabilities["unhandledPromptBehavior"] = object{"default": "accept"}
	rig.Must(t, s.send("session.new", object{"capabilities": object{"alwaysMatch": capabilities}}, nil))
	t.Cleanup(func() {
		// The browser may go before it answers.
		_ = s.send("browser.close", object{}, nil)
		_ = s.socket.CloseNow()
	})
	return s
}

// preparePage logs what the content policy blocks, and seeds the noise that the page adds to its probes.
const preparePage = `() => {
	addEventListener("securitypolicyviolation", (e) => console.error(e.violatedDirective, e.blockedURI));
	let seed = 1;
	Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
}`

func (b browser) run(t *testing.T) {
	events := []string{"log.entryAdded", "browsingContext.userPromptOpened", "browsingContext.userPromptClosed"}
	rig.Must(t, b.send("session.subscribe", object{"events": events}, nil))
	rig.Must(t, b.send("script.addPreloadScript", object{"functionDeclaration": preparePage}, nil))
	for _, scenario := range scenarios {
		name := runtime.FuncForPC(reflect.ValueOf(scenario).Pointer()).Name()
		t.Run(name[strings.LastIndex(name, ".")+1:], func(t *testing.T) { scenario(b.openTab(t)) })
	}
}
