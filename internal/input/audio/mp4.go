package audio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

var errBox = errors.New("malformed box")

// mp4File takes the first AAC or Opus track out of MP4, M4A, MOV or 3GP
// (ISO/IEC 14496-12), plain or in fragments.
//
// It walks the top-level boxes in order. An index, moov or moof, says where
// packets lie in the media data, mdat, that follows. A recorder writes its moov
// last, and the data before it is then held until it has come.
type mp4File struct {
	ctx   context.Context
	input cursor
	start int64 // of the file, since several may be joined

	track       *mp4Track
	extents     []extent // of the packets that are not yet given out
	indexMemory *ram.Part

	media    *cursor // where packets are read: the input, or what was held
	mediaEnd int64

	held       []io.Reader // everything from the first mdat on, while there is no index
	heldFrom   int64
	heldMemory *ram.Part

	packet packetBuffer
}

// extent is where a packet lies in the input.
type extent struct{ offset, size int64 }

// cursor is a reader that knows its place in the input.
type cursor struct {
	r      *bufio.Reader
	offset int64
}

func (c *cursor) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.offset += int64(n)
	return n, err
}

// advance moves on to offset, which may not lie behind.
func (c *cursor) advance(offset int64) error {
	if offset < c.offset {
		return errors.New("packets overlap or are out of order")
	}
	err := skip(c.r, offset-c.offset)
	c.offset = offset
	return err
}

func isMP4(head []byte) bool { return len(head) >= 8 && string(head[4:8]) == "ftyp" }

func newMP4File(ctx context.Context, r *bufio.Reader) *mp4File {
	return &mp4File{
		ctx:         ctx,
		input:       cursor{r: r},
		indexMemory: ram.NewPart(ctx),
		heldMemory:  ram.NewPart(ctx),
		packet:      newPacketBuffer(ctx),
	}
}

func openMP4(ctx context.Context, r *bufio.Reader) (decoder, signal, error) {
	m := newMP4File(ctx, r)
	for m.track == nil {
		err := m.readBox()
		if m.held != nil && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
			return nil, signal{}, fault.Invalidf(
				"the MP4 file ends before its index (moov): it is cut short, or its recording was never finished")
		}
		if err != nil {
			return nil, signal{}, err
		}
	}
	open := openAACPackets
	if m.track.codec == opusCodec {
		open = openOpus
	}
	e := &editor{file: m, track: m.track}
	var err error
	e.codec, e.signal, err = open(ctx, startingWith(m.track.config, e.packet))
	return e, e.signal, err
}

func (m *mp4File) nextPacket() ([]byte, error) {
	for m.media == nil || len(m.extents) == 0 || m.extents[0].offset >= m.mediaEnd {
		if err := m.leaveMedia(); err != nil {
			return nil, err
		}
		if err := m.readBox(); err != nil {
			return nil, err
		}
	}
	next := m.extents[0]
	m.extents = m.extents[1:]
	if err := m.media.advance(next.offset); err != nil {
		return nil, err
	}
	return m.packet.read(m.media, next.size)
}

// leaveMedia passes over what is left of the media data.
func (m *mp4File) leaveMedia() error {
	media := m.media
	m.media = nil
	if media == &m.input {
		return m.input.advance(m.mediaEnd)
	}
	if media != nil {
		m.heldMemory.Release()
	}
	return nil
}

// readBox reads one top-level box, or only the header of media data that can be decoded.
func (m *mp4File) readBox() error {
	start := m.input.offset
	header, end, err := m.readHeader()
	if err != nil {
		return err
	}
	switch kind := string(header[4:8]); {
	case kind == "ftyp" && m.held == nil:
		m.start = start
		m.extents = nil
		if m.track != nil {
			m.track.current = false
		}
	case kind == "moov" || kind == "moof":
		return m.readIndex(header, start, end)
	case kind == "mdat" && m.track != nil && m.track.current:
		m.media = &m.input
		m.mediaEnd = end
		return nil
	case kind == "mdat" || m.held != nil:
		return m.hold(header, start, end)
	}
	return m.input.advance(end)
}

// readHeader returns a box's header, and where the box ends.
func (m *mp4File) readHeader() (header []byte, end int64, err error) {
	const (
		short = 8
		long  = 16 // with a size of 64 bits
	)
	start := m.input.offset
	header = make([]byte, short, long)
	if _, err := io.ReadFull(&m.input, header); err != nil {
		return nil, 0, err
	}
	size := int64(binary.BigEndian.Uint32(header))
	switch size {
	case 0: // it runs to the end of the file
		return header, math.MaxInt64, nil
	case 1:
		header = header[:long]
		if _, err := io.ReadFull(&m.input, header[short:]); err != nil {
			return nil, 0, err
		}
		size = int64(binary.BigEndian.Uint64(header[short:]))
	}
	if size < int64(len(header)) || size > math.MaxInt64-start {
		return nil, 0, errBox
	}
	return header, start + size, nil
}

// hold keeps a box that comes before the index.
func (m *mp4File) hold(header []byte, start, end int64) error {
	const (
		pieceBytes    = 256 << 10
		pieceOverhead = 128
	)
	if m.held == nil {
		m.heldFrom = start
	}
	piece := header
	for {
		m.held = append(m.held, bytes.NewReader(piece))
		size := min(pieceBytes, end-m.input.offset)
		total := m.input.offset + size - m.heldFrom
		if total > limits.ClipBytes {
			return fault.New(fault.TooLarge, "an MP4 file whose index comes last may have at most %d bytes; "+
				"move the index with ffmpeg -i in.m4a -c copy -movflags faststart out.m4a", limits.ClipBytes)
		}
		if err := m.heldMemory.Resize(total + pieceOverhead*int64(len(m.held))); err != nil {
			return err
		}
		if size == 0 {
			return nil
		}
		piece = make([]byte, size)
		if _, err := io.ReadFull(&m.input, piece); err != nil {
			return err
		}
	}
}

// readIndex reads a moov or a moof, and learns from it where the next packets are.
func (m *mp4File) readIndex(header []byte, start, end int64) error {
	if end-start > limits.MP4IndexBytes {
		return fault.New(fault.TooLarge, "the MP4 file's index is larger than %d bytes", limits.MP4IndexBytes)
	}
	// Its tables are decoded into slices that grow, and then into extents.
	const expansion = 12
	if err := m.indexMemory.Resize(expansion * (end - start)); err != nil {
		return err
	}
	box := slices.Concat(header, make([]byte, end-m.input.offset))
	if _, err := io.ReadFull(&m.input, box[len(header):]); err != nil {
		return err
	}
	list := extentList{memory: ram.NewPart(m.ctx), base: m.start}
	defer list.memory.Release()
	var err error
	switch {
	case string(header[4:8]) == "moov":
		err = m.readMovie(box, &list, start)
	case m.track != nil && m.track.current:
		err = m.track.listFragment(box, start-m.start, &list)
	default:
		err = errors.New("a fragment comes before the movie's header")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errBox // the box has come whole, so this is not the input's end
	}
	if err != nil {
		return err
	}
	m.extents = list.extents
	return m.indexMemory.Resize(extentBytes * int64(cap(m.extents)))
}

func (m *mp4File) readMovie(box []byte, list *extentList, start int64) error {
	track, err := readTrack(box, list)
	if err != nil {
		return err
	}
	if m.track != nil && !track.continues(m.track) {
		return fault.Invalidf("the audio changes its codec, rate or channels from one MP4 file to the next")
	}
	m.track = track
	if m.held != nil {
		m.media = &cursor{r: bufio.NewReader(io.MultiReader(m.held...)), offset: m.heldFrom}
		m.mediaEnd = start
		m.held = nil
	}
	return nil
}
