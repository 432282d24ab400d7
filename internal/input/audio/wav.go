package audio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"slices"

	"github.com/engram/engram/internal/fault"
)

const (
	riffHeaderBytes  = 12
	chunkHeaderBytes = 8
	// placeholderSize is the least size that stands for an unknown one. A program that writes
	// to a pipe cannot go back to fill in sizes: it writes this, zero or its first buffer's size.
	placeholderSize = 0x7ff0_0000
)

// wav decodes RIFF, RIFX and RF64 WAVE files, and several of them in a row.
type wav struct {
	pcm
	format  wavFormat
	order   binary.ByteOrder
	padded  bool  // the data chunk's size is odd
	trailer int64 // bytes that the file's size puts after the data chunk
}

func isWAV(head []byte) bool {
	return len(head) >= riffHeaderBytes && string(head[8:12]) == "WAVE" &&
		slices.Contains([]string{"RIFF", "RIFX", "RF64", "BW64"}, string(head[:4]))
}

func openWAV(_ context.Context, r *bufio.Reader) (decoder, signal, error) {
	w := &wav{pcm: pcm{r: r}}
	err := w.readHeader()
	return w, w.format.signal, err
}

// readHeader reads up to the first sample.
func (w *wav) readHeader() error {
	var riff [riffHeaderBytes]byte
	if _, err := io.ReadFull(w.r, riff[:]); err != nil {
		return err
	}
	w.order = binary.LittleEndian
	w.format = wavFormat{}
	if string(riff[:4]) == "RIFX" {
		w.order = binary.BigEndian
	}
	fileSize := statedSize(w.order.Uint32(riff[4:]))
	dataSize := int64(-1)
	used := int64(len("WAVE"))
	for {
		var header [chunkHeaderBytes]byte
		if _, err := io.ReadFull(w.r, header[:]); err != nil {
			return err
		}
		id := string(header[:4])
		size := w.order.Uint32(header[4:])
		used += chunkHeaderBytes
		if id == "data" {
			if dataSize < 0 {
				dataSize = statedSize(size)
			}
			return w.startData(dataSize, fileSize, used)
		}
		body, err := w.r.Peek(int(min(size, extensibleBytes)))
		switch {
		case err != nil:
		case id == "fmt ":
			w.format, err = parseWAVFormat(body, w.order)
		case id == "ds64" && len(body) >= 16:
			fileSize = int64(min(w.order.Uint64(body), endless))
			dataSize = int64(min(w.order.Uint64(body[8:]), endless))
		}
		if err != nil {
			return err
		}
		if err := skip(w.r, int64(size)); err != nil {
			return err
		}
		used += int64(size + size%2)
		w.skipPadding(size%2 == 1)
	}
}

func statedSize(size uint32) int64 {
	if size >= placeholderSize {
		return endless
	}
	return int64(size)
}

// skipPadding passes the byte after a chunk of odd size. Some writers leave it
// out, and then the next chunk's name stands there.
func (w *wav) skipPadding(odd bool) {
	if !odd {
		return
	}
	if next, err := w.r.Peek(1); err == nil && !isNameByte(next[0]) {
		_, _ = w.r.Discard(1) // it is in the buffer
	}
}

func isNameByte(b byte) bool { return b > ' ' && b <= '~' }

// startData prepares for a data chunk that starts used bytes into the file's size.
func (w *wav) startData(dataSize, fileSize, used int64) error {
	if w.format.channels == 0 {
		return fault.Invalidf("the WAV file has no fmt chunk before its data")
	}
	w.encoding = w.format.encoding
	w.channels = w.format.channels
	w.left = dataSize
	w.padded = dataSize%2 == 1
	w.trailer = 0
	if fileSize != endless && dataSize < fileSize {
		w.trailer = fileSize - dataSize - used
	}
	if w.format.padded24 {
		w.findPadding()
	}
	return nil
}

// findPadding tells from the first samples, if they show it, which of their four
// bytes is unused. The specification says the low one, and ALSA the high one.
func (w *wav) findPadding() {
	data, _ := w.r.Peek(int(min(w.left, 1024))) // a short file is judged by what there is
	var used uint32
	for ; len(data) >= 4; data = data[4:] {
		used |= w.order.Uint32(data)
	}
	low := used&0xff != 0
	high := used>>24 != 0
	switch {
	case low && !high:
		w.encoding.coding = low24In32
	case high && !low:
		w.encoding.coding = signed
	}
}

func (w *wav) next(dst []float32) ([]float32, error) {
	if w.left < int64(w.frameBytes()) {
		return dst, w.afterData()
	}
	return w.pcm.next(dst)
}

// afterData looks at what follows the data's stated end: chunks or tags, which
// are passed over, another file, or more samples than the writer could foresee.
func (w *wav) afterData() error {
	rest := int(w.left)
	head, err := w.r.Peek(rest + 1 + riffHeaderBytes)
	if err != nil {
		return err
	}
	head = head[rest:]
	if w.padded && !isNameByte(head[0]) {
		head = head[1:]
	}
	if !w.isChunk(head) && !isWAV(head) {
		w.left = endless
		return nil
	}
	if err := skip(w.r, w.left); err != nil {
		return err
	}
	w.skipPadding(w.padded)
	return w.nextFile()
}

// isChunk reports whether head starts a chunk or a tag, rather than more samples.
func (w *wav) isChunk(head []byte) bool {
	for _, tag := range []string{"LIST", "id3 ", "ID3", "TAG", "APETAGEX"} {
		if bytes.HasPrefix(head, []byte(tag)) {
			return true // taggers do not always correct the file's size
		}
	}
	size := chunkHeaderBytes + int64(w.order.Uint32(head[4:]))
	return isNameByte(head[0]) && isNameByte(head[1]) && size <= w.trailer
}

// nextFile passes over chunks until the input ends or another file starts.
func (w *wav) nextFile() error {
	for {
		head, err := w.r.Peek(riffHeaderBytes)
		if err != nil {
			return err
		}
		if isWAV(head) {
			break
		}
		size := w.order.Uint32(head[4:])
		if err := skip(w.r, chunkHeaderBytes+int64(size)); err != nil {
			return err
		}
		w.skipPadding(size%2 == 1)
	}
	first := w.format.signal
	if err := w.readHeader(); err != nil {
		return err
	}
	return first.checkSame(w.format.signal)
}
