package audio

import (
	"cmp"
	"encoding/binary"
	"errors"

	"github.com/abema/go-mp4"
)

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
	var claimed int64
	for _, traf := range b.find(nil, "moof", "traf") {
		header := parseFirst[mp4.Tfhd](b, traf, "tfhd")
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
