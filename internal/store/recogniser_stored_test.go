package store

import (
	"encoding/binary"
	"os"
	"testing"

	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/limits"
)

// A video's opening silence can take an example of format 2 past the limit.
func TestAStoredExampleOpensAlthoughItIsLongerThanAClip(t *testing.T) {
	file, err := os.ReadFile("../../samples/lights-1.wav")
	succeed(t, err)
	word, err := audio.Decode(t.Context(), file, nil, limits.ClipSeconds)
	succeed(t, err)
	silence := make([]byte, 4*audio.Rate*limits.ClipSeconds)
	data, err := binary.Append(silence, binary.LittleEndian, word)
	succeed(t, err)
	stored := Example{Word: "lights", Clip: clip.Clip{Data: data, Raw: &audio.Raw{Encoding: "f32le", Rate: audio.Rate}}}
	derived, err := stored.derive()
	succeed(t, err)
	succeed(t, derived.Check())
	if start := derived.Span.Start; start < limits.ClipSeconds-0.1 {
		t.Errorf("the word starts at %v s, within the silence", start)
	}
}
