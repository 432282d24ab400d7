package audio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"regexp"
	"strconv"

	"github.com/abema/go-mp4"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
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

	editStart, timescale int64             // where playing starts, and in what units
	priming              int64             // samples, as Apple's encoders state the same
	defaultSizes         map[uint32]uint32 // of packets in fragments, by track
}

// delay returns how many samples the encoder put before the audio.
func (t *mp4Track) delay(rate int) int {
	if t.editStart <= 0 || t.timescale == 0 {
		return int(min(t.priming, int64(rate)))
	}
	// An edit may also trim a recording, but decoding has to near the limit on a clip's length.
	return int(min(float64(t.editStart)/float64(t.timescale), limits.ClipSeconds)*float64(rate) + 0.5)
}

// boxes reads the boxes inside one. Its first error is kept, and ends all reading.
type boxes struct {
	r   *seekLimiter
	err error
}

func newBoxes(data []byte) *boxes { return &boxes{r: &seekLimiter{Reader: bytes.NewReader(data)}} }

// seekLimiter bounds the boxes that the library visits. It seeks a few times for
// each, and keeps far more memory for one than the eight bytes that it may have.
type seekLimiter struct {
	*bytes.Reader
	seeks int
}

func (l *seekLimiter) Seek(offset int64, whence int) (int64, error) {
	const mostSeeks = 20_000
	l.seeks++
	if l.seeks > mostSeeks {
		return 0, errors.New("the index has too many boxes")
	}
	return l.Reader.Seek(offset, whence)
}

// find returns the boxes at a path of names under parent, or under the top if that is nil.
func (b *boxes) find(parent *mp4.BoxInfo, names ...string) []*mp4.BoxInfo {
	if b.err != nil {
		return nil
	}
	path := make(mp4.BoxPath, len(names))
	for i, name := range names {
		path[i] = mp4.BoxTypeAny()
		if name != "*" {
			path[i] = mp4.StrToBoxType(name)
		}
	}
	found, err := mp4.ExtractBox(b.r, parent, path)
	b.err = err
	return found
}

// parse returns a box's fields, which are zero after an error.
func parse[T any, P interface {
	*T
	mp4.IBox
}](b *boxes, info *mp4.BoxInfo) P {
	fields := P(new(T))
	if b.err == nil {
		_, b.err = info.SeekToPayload(b.r)
	}
	if b.err == nil {
		_, b.err = mp4.Unmarshal(b.r, info.Size-info.HeaderSize, fields, info.Context)
	}
	return fields
}

// first is parse for the first box at a path. The fields are zero if there is none.
func first[T any, P interface {
	*T
	mp4.IBox
}](b *boxes, parent *mp4.BoxInfo, names ...string) P {
	if found := b.find(parent, names...); len(found) > 0 {
		return parse[T, P](b, found[0])
	}
	return new(T)
}

// iTunSMPB matches the tag in which Apple's encoders give their priming samples.
var iTunSMPB = regexp.MustCompile(`(?s)iTunSMPB.{16} [0-9A-F]{8} ([0-9A-F]{8})`)

// readTrack finds the audio in a moov box, and lists the packets that it indexes.
func readTrack(moov []byte, list *extentList) (*mp4Track, error) {
	b := newBoxes(moov)
	var refusal error
	for _, trak := range b.find(nil, "moov", "trak") {
		if handler := first[mp4.Hdlr](b, trak, "mdia", "hdlr"); string(handler.HandlerType[:]) != "soun" {
			continue
		}
		tables := b.find(trak, "mdia", "minf", "stbl")
		if len(tables) == 0 {
			return nil, cmp.Or(b.err, errBox)
		}
		t := &mp4Track{id: first[mp4.Tkhd](b, trak, "tkhd").TrackID, current: true, defaultSizes: map[uint32]uint32{}}
		if err := t.readCodec(b, tables[0]); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		t.readDelay(b, trak, moov)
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
		t.config = opusHead(first[mp4.DOps](b, entry, "dOps"))
		return nil
	case aacCodec:
		entry.IsQuickTimeCompatible = true // or a MOV's longer entry is misread
		descriptors := first[mp4.Esds](b, entry, "esds").Descriptors
		if len(descriptors) == 0 {
			descriptors = first[mp4.Esds](b, entry, "wave", "esds").Descriptors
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
	head = binary.LittleEndian.AppendUint16(head, box.PreSkip)
	head = binary.LittleEndian.AppendUint32(head, box.InputSampleRate)
	head = binary.LittleEndian.AppendUint16(head, uint16(box.OutputGain))
	return append(head, box.ChannelMappingFamily, box.StreamCount)
}

func (t *mp4Track) readDelay(b *boxes, trak *mp4.BoxInfo, moov []byte) {
	t.timescale = int64(first[mp4.Mdhd](b, trak, "mdia", "mdhd").Timescale)
	edits := first[mp4.Elst](b, trak, "edts", "elst")
	for i := range edits.Entries {
		t.editStart = edits.GetMediaTime(i)
		if t.editStart >= 0 {
			break // the edits before it were silence
		}
	}
	if tag := iTunSMPB.FindSubmatch(moov); tag != nil {
		t.priming, _ = strconv.ParseInt(string(tag[1]), 16, 64) // it has matched as hex
	}
}

// listTable lists the packets of a sample table, which lie end to end in chunks.
func listTable(b *boxes, table *mp4.BoxInfo, list *extentList) error {
	sizes := first[mp4.Stsz](b, table, "stsz")
	runs := first[mp4.Stsc](b, table, "stsc").Entries
	chunks := first[mp4.Co64](b, table, "co64").ChunkOffset
	for _, offset := range first[mp4.Stco](b, table, "stco").ChunkOffset {
		chunks = append(chunks, uint64(offset))
	}
	if b.err != nil || len(runs) == 0 {
		return b.err
	}
	packet := uint32(0)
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

// The flags of tfhd and trun that decide where packets lie.
const (
	hasBaseOffset = 0x000001
	baseIsMoof    = 0x020000
	hasDataOffset = 0x000001
)

// listFragment lists the track's packets in a moof box that lies at start in its file.
func (t *mp4Track) listFragment(moof []byte, start int64, list *extentList) error {
	b := newBoxes(moof)
	offset := start // where the data listed so far ends
	claimed := int64(0)
	for _, traf := range b.find(nil, "moof", "traf") {
		header := first[mp4.Tfhd](b, traf, "tfhd")
		if header.CheckFlag(hasBaseOffset) {
			offset = int64(header.BaseDataOffset)
		} else if header.CheckFlag(baseIsMoof) {
			offset = start
		}
		base := offset
		for _, box := range b.find(traf, "trun") {
			// Entries may take no bytes, and the library would make as many as are claimed.
			claimed += countEntries(box, moof)
			if claimed > int64(len(moof)/4)+impliedEntries {
				return errors.New("a fragment claims too many packets")
			}
			run := parse[mp4.Trun](b, box)
			if b.err != nil {
				return b.err
			}
			if run.CheckFlag(hasDataOffset) {
				offset = base + int64(run.DataOffset)
			}
			for _, entry := range run.Entries {
				size := int64(cmp.Or(entry.SampleSize, header.DefaultSampleSize, t.defaultSizes[header.TrackID]))
				if header.TrackID == t.id {
					if err := list.add(offset, size); err != nil {
						return err
					}
				}
				offset += size
			}
		}
	}
	return b.err
}

// impliedEntries is how many packets a fragment may list without a size of their own.
const impliedEntries = 4_096

// countEntries returns how many entries a trun says that it has.
func countEntries(trun *mp4.BoxInfo, moof []byte) int64 {
	const versionAndFlags = 4
	at := trun.Offset + trun.HeaderSize + versionAndFlags
	if at+4 > uint64(len(moof)) {
		return 0
	}
	return int64(binary.BigEndian.Uint32(moof[at:]))
}
