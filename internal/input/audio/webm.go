package audio

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"strings"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// Matroska's element IDs (RFC 9559), without their length markers.
const (
	idHeader       = 0x0a45dfa3
	idSegment      = 0x08538067
	idInfo         = 0x0549a966
	idTimeScale    = 0x0ad7b1
	idClusterTime  = 0x67
	idTracks       = 0x0654ae6b
	idTrackEntry   = 0x2e
	idTrackNumber  = 0x57
	idCodecID      = 0x06
	idCodecPrivate = 0x23a2
	idCluster      = 0x0f43b675
	idBlockGroup   = 0x20
	idBlock        = 0x21
	idSimpleBlock  = 0x23
)

// The codecs that are read.
const (
	webmOpus   = "A_OPUS"
	webmVorbis = "A_VORBIS"
)

const longestCodecID = 34

var errEBML = errors.New("malformed EBML")

// webm takes the first Opus or Vorbis track out of WebM or Matroska.
//
// It reads the tree of elements as a flat list, stepping into those that hold
// what it needs. So it never wants their sizes, which a browser leaves unknown.
type webm struct {
	r      *bufio.Reader
	entry  track // being read
	chosen *track
	other  string   // the codec of an audio track that is not read
	queue  [][]byte // packets not yet given out
	body   []byte   // of the last element that was read
	buffer packetBuffer
	memory *ram.Part // of the headers of entry and chosen

	codec  decoder
	signal signal

	// A video's sound may start late. Times are counted from the first cluster's, as a player counts them.
	tick            time.Duration
	origin, cluster int64 // in ticks; origin is −1 before the first cluster
	begun           bool  // a block of the chosen track has been read
	silence         int   // frames that are still to be given out before it
}

type track struct {
	number int64
	codec  string
	header []byte
}

func openWebM(ctx context.Context, r *bufio.Reader) (decoder, signal, error) {
	w := &webm{r: r, buffer: newPacketBuffer(ctx), memory: ram.NewPart(ctx), tick: time.Millisecond, origin: -1}
	for w.chosen == nil {
		if err := w.readElement(); err != nil {
			return nil, signal{}, err
		}
	}
	open := openOpus
	if w.chosen.codec == webmVorbis {
		open = openVorbis
	}
	var err error
	w.codec, w.signal, err = open(ctx, w.packet)
	return w, w.signal, err
}

func (w *webm) next(dst []float32) ([]float32, error) {
	if !w.begun {
		return dst, w.readElement()
	}
	if frames := min(w.silence, aacFrameSamples); frames > 0 {
		w.silence -= frames
		return append(dst, make([]float32, frames*w.signal.channels)...), nil
	}
	return w.codec.next(dst)
}

func (w *webm) packet() ([]byte, error) {
	for len(w.queue) == 0 {
		if err := w.readElement(); err != nil {
			return nil, err
		}
	}
	packet := w.queue[0]
	w.queue = w.queue[1:]
	return packet, nil
}

func (w *webm) readElement() error {
	id, _, err := readVarint(w.r)
	if err != nil {
		return err
	}
	size, _, err := readVarint(w.r)
	if err != nil {
		return err
	}
	switch id {
	case idSegment, idInfo, idTracks, idBlockGroup:
		return nil
	case idTrackEntry:
		return w.endTrack()
	case idCluster:
		return w.startCluster()
	case idHeader: // another recording follows
		w.chosen = nil
	case idTrackNumber, idCodecID, idCodecPrivate, idTimeScale, idClusterTime:
		return w.readField(id, size)
	case idSimpleBlock, idBlock:
		return w.readBlock(size)
	}
	return skip(w.r, size)
}

func (w *webm) readField(id, size int64) error {
	if err := w.readBody(size); err != nil {
		return err
	}
	var number int64
	for _, b := range w.body {
		number = number<<8 | int64(b)
	}
	switch id {
	case idTimeScale:
		w.tick = time.Duration(number)
	case idClusterTime:
		w.cluster = number
		if w.origin < 0 {
			w.origin = number
		}
	case idTrackNumber:
		w.entry.number = number
	case idCodecID:
		w.entry.codec = strings.TrimRight(string(w.body[:min(len(w.body), longestCodecID)]), "\x00")
	case idCodecPrivate:
		if err := w.memory.Resize(2 * int64(len(w.buffer.data))); err != nil {
			return err
		}
		w.entry.header = bytes.Clone(w.body)
	}
	return nil
}

// endTrack chooses the track that has been read if it is the first that can be decoded.
func (w *webm) endTrack() (err error) {
	entry := w.entry
	w.entry = track{}
	name, isAudio := strings.CutPrefix(entry.codec, "A_")
	switch {
	case w.chosen != nil:
	case entry.codec == webmOpus:
		w.chosen = &entry
		w.queue = [][]byte{entry.header}
	case entry.codec == webmVorbis:
		w.chosen = &entry
		w.queue, err = unlace(entry.header, xiphLacing)
	case isAudio:
		w.other = cmp.Or(w.other, name)
	}
	return err
}

func (w *webm) startCluster() error {
	switch err := w.endTrack(); {
	case err != nil || w.chosen != nil:
		return err
	case w.other != "":
		return unsupported(strings.ToValidUTF8(w.other, "?") + " in WebM")
	}
	return fault.Invalidf("the WebM file has no audio track")
}

func (w *webm) readBlock(size int64) error {
	const timeAndFlags = 3
	number, width, err := readVarint(w.r)
	if err != nil {
		return err
	}
	size -= int64(width)
	if size < timeAndFlags {
		return errEBML
	}
	if w.chosen == nil || number != w.chosen.number {
		return skip(w.r, size)
	}
	if err := w.readBody(size); err != nil {
		return err
	}
	if !w.begun {
		w.begun = true
		ticks := w.cluster - w.origin + int64(int16(binary.BigEndian.Uint16(w.body)))
		w.silence = int(min(max(0, float64(ticks)*w.tick.Seconds()), limits.BackgroundSeconds) * float64(w.signal.rate))
	}
	w.queue, err = unlace(w.body[timeAndFlags:], lacing(w.body[timeAndFlags-1]>>1&3))
	return err
}

func (w *webm) readBody(size int64) (err error) {
	w.body, err = w.buffer.read(w.r, size)
	return err
}

// readVarint reads a number whose leading zeros tell its width in bytes.
func readVarint(r io.ByteReader) (value int64, width int, err error) {
	b, err := r.ReadByte()
	if err != nil {
		return 0, 0, err
	}
	if b == 0 {
		return 0, 0, errEBML
	}
	width = bits.LeadingZeros8(b) + 1
	value = int64(b) & (0xff >> width)
	for range width - 1 {
		b, err = r.ReadByte()
		if err != nil {
			return 0, 0, err
		}
		value = value<<8 | int64(b)
	}
	return value, width, nil
}
