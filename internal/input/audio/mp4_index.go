package audio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strconv"

	"github.com/abema/go-mp4"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// The codecs that are read, by the names of their sample entries.
const (
	aacCodec  = "mp4a"
	opusCodec = "Opus"
)

var otherMP4Codecs = map[string]string{
	"alac": "Apple Lossless", "samr": "AMR", "sawb": "AMR", "fLaC": "FLAC", "ac-3": "AC-3", "ec-3": "AC-3",
	"enca": "encrypted audio", "sowt": "PCM", "twos": "PCM", "lpcm": "PCM", "ipcm": "PCM",
}

// mp4Track is what a movie's header says of its audio.
type mp4Track struct {
	id      uint32
	codec   string
	config  []byte // the codec's first packet
	current bool   // false once another file has begun

	edits        []edit            // that are still to be played
	priming      int64             // decoded frames before the audio, unless the edits leave them out
	defaultSizes map[uint32]uint32 // of packets in fragments, by track
}

// continues reports whether the decoder of an earlier file's track can go on with this one.
func (t *mp4Track) continues(earlier *mp4Track) bool {
	return t.codec == earlier.codec && (t.codec != aacCodec || bytes.Equal(t.config, earlier.config))
}

// readTrack finds the audio in a moov box, and lists the packets that it indexes.
func readTrack(moov []byte, list *extentList) (*mp4Track, error) {
	b := newBoxes(moov)
	var refusal error
	for _, trak := range b.find(nil, "moov", "trak") {
		if handler := parseFirst[mp4.Hdlr](b, trak, "mdia", "hdlr"); string(handler.HandlerType[:]) != "soun" {
			continue
		}
		tables := b.find(trak, "mdia", "minf", "stbl")
		if len(tables) == 0 {
			return nil, cmp.Or(b.err, errBox)
		}
		id := parseFirst[mp4.Tkhd](b, trak, "tkhd").TrackID
		t := &mp4Track{id: id, current: true, defaultSizes: map[uint32]uint32{}}
		if err := t.readCodec(b, tables[0]); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		if err := t.readEdits(b, trak, moov); err != nil {
			return nil, err
		}
		for _, box := range b.find(nil, "moov", "mvex", "trex") {
			defaults := parse[mp4.Trex](b, box)
			t.defaultSizes[defaults.TrackID] = defaults.DefaultSampleSize
		}
		return t, listTable(b, tables[0], list)
	}
	return nil, cmp.Or(b.err, refusal, fault.Invalidf("the MP4 file has no audio track"))
}

func (t *mp4Track) readCodec(b *boxes, table *mp4.BoxInfo) error {
	const longestEntry = 4 << 10
	entries := b.find(table, "stsd", "*")
	if len(entries) == 0 || entries[0].Size > longestEntry {
		return errBox
	}
	entry := entries[0]
	t.codec = entry.Type.String()
	switch t.codec {
	case opusCodec:
		box := parseFirst[mp4.DOps](b, entry, "dOps")
		t.config = opusHead(box)
		t.priming = int64(box.PreSkip) * Rate / opusClock
		return nil
	case aacCodec:
		entry.IsQuickTimeCompatible = true // or a MOV's longer entry is misread
		descriptors := parseFirst[mp4.Esds](b, entry, "esds").Descriptors
		if len(descriptors) == 0 {
			descriptors = parseFirst[mp4.Esds](b, entry, "wave", "esds").Descriptors
		}
		for _, d := range descriptors {
			if d.Tag == mp4.DecSpecificInfoTag {
				t.config = d.Data
				return nil
			}
		}
		return unsupported("MP3 in MP4") // which shares the entry, and needs no configuration
	}
	return unsupported(cmp.Or(otherMP4Codecs[t.codec], "the codec "+strconv.Quote(t.codec)) + " in MP4")
}

// opusHead writes a dOps box as the identification header that it stands for.
func opusHead(box *mp4.DOps) []byte {
	head := append([]byte("OpusHead\x01"), box.OutputChannelCount)
	head = binary.LittleEndian.AppendUint16(head, 0) // The editor drops the pre-skip.
	head = binary.LittleEndian.AppendUint32(head, box.InputSampleRate)
	head = binary.LittleEndian.AppendUint16(head, uint16(box.OutputGain))
	return append(head, box.ChannelMappingFamily, box.StreamCount)
}

// listTable lists the packets of a sample table, which lie end to end in chunks.
func listTable(b *boxes, table *mp4.BoxInfo, list *extentList) error {
	sizes := parseFirst[mp4.Stsz](b, table, "stsz")
	runs := parseFirst[mp4.Stsc](b, table, "stsc").Entries
	chunks := parseFirst[mp4.Co64](b, table, "co64").ChunkOffset
	for _, offset := range parseFirst[mp4.Stco](b, table, "stco").ChunkOffset {
		chunks = append(chunks, uint64(offset))
	}
	if b.err != nil || len(runs) == 0 {
		return b.err
	}
	var packet uint32
	for i, chunk := range chunks {
		if len(runs) > 1 && int64(runs[1].FirstChunk) <= int64(i)+1 {
			runs = runs[1:]
		}
		offset := int64(chunk)
		for range min(runs[0].SamplesPerChunk, sizes.SampleCount-packet) {
			size := int64(sizes.SampleSize)
			if size == 0 {
				size = int64(sizes.EntrySize[packet])
			}
			if err := list.add(offset, size); err != nil {
				return err
			}
			offset += size
			packet++
		}
	}
	return nil
}

const extentBytes = 16

// extentList gathers the places of packets. It bounds their number, since a few bytes
// of index can claim any.
type extentList struct {
	extents []extent
	base    int64 // of the file in the input
	memory  *ram.Part
}

func (l *extentList) add(offset, size int64) error {
	if len(l.extents) == limits.MP4Packets {
		return fault.New(fault.TooLarge, "the MP4 file's index lists more than %d packets", limits.MP4Packets)
	}
	if len(l.extents) == cap(l.extents) {
		if err := l.memory.Resize(3 * extentBytes * int64(len(l.extents))); err != nil {
			return err
		}
	}
	l.extents = append(l.extents, extent{offset: l.base + offset, size: size})
	return nil
}
