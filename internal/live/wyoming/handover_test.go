package wyoming

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/engram/engram/internal/ram"
)

// handOver sends speech as Home Assistant does: up to a cut on one connection, which it closes
// once it has the detection, and the rest on another. It sends some bytes on both.
func (s *service) handOver(speech []byte, cut, repeated int, want string) {
	s.t.Helper()
	wake := s.connect()
	wake.stream(speech[:cut], 0)
	wake.want("detection", `"window"`)
	wake.Close()
	s.connect().wantTranscript("", speech[cut-repeated:], want)
}

func TestWhatFollowsAWakeWordReachesItsTranscription(t *testing.T) {
	const chunk = bytesPerSecond / 100
	// Each cut lies well inside the word after the wake word.
	cut := (len(inOneBreath(t, "untaught")) - bytesPerSecond + bytesPerSecond/2) / chunk * chunk
	for name, c := range map[string]struct {
		words    []string
		repeated int
		want     string
	}{
		"a command":                {[]string{"untaught", "lights-1", "music-1"}, 0, "lights music"},
		"some of it sent twice":    {[]string{"untaught", "lights-1", "music-1"}, 20 * chunk, "lights music"},
		"all of it sent twice":     {[]string{"untaught", "lights-1", "music-1"}, cut, "lights music"},
		"a word that rules it out": {[]string{"untaught", "music-1", "lights-1", "music-1"}, 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, time.Minute)
			s.call("DELETE", "radio", "")
			s.teachCommand()
			s.handOver(inOneBreath(t, c.words...), cut, c.repeated, `{"text":"`+c.want+`"}`)
			// It is handed over once.
			s.connect().wantTranscript("", inOneBreath(t, "lights-1", "music-1"), `{"text":"lights music"}`)
		})
	}
}

func TestAHandoverIsForItsOwnClientAndForAMoment(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var all handovers
		offer := func() {
			r := recentAudio{handovers: &all, host: "hall", memory: ram.NewPart(t.Context())}
			for range 60 {
				_, _ = r.Write(make([]byte, bytesPerSecond))
			}
			_, _ = r.Write([]byte{1, 2})
			r.wake(60)
			_, _ = r.Write([]byte{3, 4})
			r.end()
		}
		offer()
		if all.claim("kitchen") != nil {
			t.Error("another client got it")
		}
		if got := all.claim("hall").audio(); !slices.Equal(got, []byte{1, 2, 3, 4}) {
			t.Errorf("got %v", got)
		}
		offer()
		time.Sleep(handoverLife + time.Millisecond)
		if all.claim("hall") != nil {
			t.Error("it outlived its time")
		}
	})
}
