package wyoming

import (
	"net"
	"slices"
	"sync"
	"time"

	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/ram"
)

// Home Assistant listens for a wake word on one connection, and sends the command on another.
// It changes over only when the detection reaches it, by which time the command has often
// begun. What is lost could be "do not", so the first connection hands it over to the second.

// assistFormat is the one that Home Assistant sends.
var assistFormat = format{Rate: audio.Rate, Width: 2, Channels: 1}

const (
	bytesPerSecond = 2 * audio.Rate
	keptBytes      = 2 * bytesPerSecond  // which is longer than a detection can lag its word
	handoverBytes  = 10 * bytesPerSecond // A client that sends more has not changed over.

	handoverLife = 2 * time.Second        // for the transcription to start in
	handoverWait = 100 * time.Millisecond // for the first connection's last audio to be read
)

// handovers are those that wait for a transcription, one for each client's address.
type handovers struct{ waiting sync.Map }

// handover delivers the audio that followed a wake word, once there is no more of it.
type handover chan []byte

func hostOf(conn net.Conn) string {
	host, _, _ := net.SplitHostPort(conn.RemoteAddr().String()) // A TCP address always has a port.
	return host
}

// claim returns a client's handover, or nil.
func (h *handovers) claim(host string) handover {
	waiting, _ := h.waiting.LoadAndDelete(host)
	claimed, _ := waiting.(handover)
	return claimed
}

// audio returns what is handed over, or nil if the first connection is still listening.
func (h handover) audio() []byte {
	if h == nil {
		return nil
	}
	select {
	case data := <-h:
		return data
	case <-time.After(handoverWait):
		return nil
	}
}

// recentAudio keeps the end of a stream in assistFormat, and all that follows its latest wake word.
type recentAudio struct {
	handovers *handovers
	host      string
	memory    *ram.Part

	data    []byte
	dropped int      // bytes of the stream before data
	pending handover // nil unless data starts where a wake word ended
}

func (r *recentAudio) Write(p []byte) (int, error) {
	if len(r.data) > handoverBytes {
		r.withdraw()
	}
	if r.pending == nil && len(r.data) > keptBytes+keptBytes/4 {
		r.dropBefore(r.dropped + len(r.data) - keptBytes)
	}
	r.data = append(r.data, p...)
	return len(p), r.memory.Resize(int64(cap(r.data)))
}

func (r *recentAudio) dropBefore(offset int) {
	n := min(max(0, offset-offset%2-r.dropped), len(r.data)-len(r.data)%2)
	r.data = slices.Delete(r.data, 0, n)
	r.dropped += n
}

// wake offers the audio from a time on. Of two rooms that hear one wake word,
// Home Assistant goes on with the first, so an earlier offer stands.
func (r *recentAudio) wake(seconds float64) {
	r.withdraw()
	r.dropBefore(int(seconds * bytesPerSecond))
	offer := make(handover, 1)
	r.pending = offer
	waiting, host := &r.handovers.waiting, r.host // so that the timer does not keep the audio
	waiting.LoadOrStore(host, offer)
	time.AfterFunc(handoverLife, func() { waiting.CompareAndDelete(host, offer) })
}

func (r *recentAudio) withdraw() {
	r.handovers.waiting.CompareAndDelete(r.host, r.pending)
	r.pending = nil
}

// end delivers the audio of an offer that stands.
func (r *recentAudio) end() {
	if r.pending != nil {
		r.pending <- r.data
	}
}

// join puts the audio that was handed over before a command, less any that the client has sent again.
func join(before, command []float32) []float32 {
	const chunk = audio.Rate / 100
	for end := len(command) - len(command)%chunk; end > 0; end -= chunk {
		shared := min(end, len(before))
		if slices.Equal(command[end-shared:end], before[len(before)-shared:]) {
			return slices.Concat(before[:len(before)-shared], command)
		}
	}
	return slices.Concat(before, command)
}
