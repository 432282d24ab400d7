package audio

import (
	"context"
	"io"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// packets returns a container's packets one by one, starting with the codec's
// header. Each is good until the next call.
type packets func() ([]byte, error)

// startingWith puts a header in front of other packets.
func startingWith(header []byte, rest packets) packets {
	begun := false
	return func() ([]byte, error) {
		if begun {
			return rest()
		}
		begun = true
		return header, nil
	}
}

var errHugePacket = fault.New(fault.TooLarge, "a packet of the audio is larger than %d bytes", limits.AudioPacketBytes)

// packetBuffer holds one packet at a time, in reserved memory.
type packetBuffer struct {
	data   []byte
	memory *ram.Part
}

func newPacketBuffer(ctx context.Context) packetBuffer {
	return packetBuffer{memory: ram.NewPart(ctx)}
}

// read returns the next size bytes of r.
func (b *packetBuffer) read(r io.Reader, size int64) ([]byte, error) {
	if size > limits.AudioPacketBytes {
		return nil, errHugePacket
	}
	if size > int64(len(b.data)) {
		room := size + size/4
		if err := b.memory.Resize(room); err != nil {
			return nil, err
		}
		b.data = make([]byte, room)
	}
	_, err := io.ReadFull(r, b.data[:size])
	return b.data[:size], err
}
