package audio

import (
	"bufio"
	"bytes"
	"io"

	"github.com/pion/opus/pkg/oggreader"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

var oggCodecs = []signature{
	{0, "\x01vorbis", "Vorbis"}, {0, "\x7fFLAC", "FLAC in Ogg"}, {0, "Speex", "Speex"},
	{0, "\x80theora", "Ogg video"}, {0, "fishead", "Ogg video"},
}

var errHugePacket = fault.New(fault.TooLarge, "a packet of the audio is larger than %d bytes", limits.AudioPacketBytes)

func openOgg(r *bufio.Reader) (decoder, signal, error) {
	head, err := firstOggPacket(r)
	if err != nil {
		return nil, signal{}, err
	}
	if !isOpusHead(head) {
		return nil, signal{}, unsupported(nameOf(head, oggCodecs, "Ogg with this codec"))
	}
	// The library would gather a packet of any size.
	budget := &io.LimitedReader{R: r, N: limits.AudioPacketBytes}
	pages, _, err := oggreader.NewWith(budget)
	if err != nil {
		return nil, signal{}, err
	}
	return openOpus(func() (packet []byte, err error) {
		if head != nil {
			packet, head = head, nil
			return packet, nil
		}
		budget.N = limits.AudioPacketBytes
		if packet, _, err = pages.ParseNextPacket(); err != nil && budget.N == 0 {
			return nil, errHugePacket
		}
		return packet, err
	})
}

// firstOggPacket returns a copy of the start of the packet that names the codec.
func firstOggPacket(r *bufio.Reader) ([]byte, error) {
	const pageHeaderBytes = 27 // ends with the number of segments, whose sizes follow
	page, err := r.Peek(pageHeaderBytes + 1)
	if err != nil {
		return nil, err
	}
	start := pageHeaderBytes + int(page[pageHeaderBytes-1])
	if page, err = r.Peek(start + int(page[pageHeaderBytes])); err != nil {
		return nil, err
	}
	return bytes.Clone(page[start:]), nil
}
