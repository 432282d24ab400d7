package audio

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/engram/engram/internal/fault"
)

// Format tags, from RFC 2361.
const (
	tagPCM        = 0x0001
	tagFloat      = 0x0003
	tagALaw       = 0x0006
	tagMuLaw      = 0x0007
	tagExtensible = 0xfffe
)

var compressedTags = map[uint16]string{
	0x0002: "Microsoft ADPCM", 0x0010: "OKI ADPCM", 0x0011: "IMA ADPCM", 0x0020: "Yamaha ADPCM",
	0x0022: "TrueSpeech", 0x0031: "GSM 6.10", 0x0045: "G.726 ADPCM", 0x0064: "G.726 ADPCM",
	0x0050: "MP2", 0x0055: "MP3", 0x00ff: "AAC", 0x0161: "WMA", 0x028f: "G.722", 0x2000: "AC-3",
}

// Sizes of the fmt chunk.
const (
	plainFormatBytes = 16
	extensibleBytes  = 40
)

// wavFormat is the content of a fmt chunk.
type wavFormat struct {
	signal
	encoding encoding
	padded24 bool // 24 bits in four bytes, at either end of them
}

func parseWAVFormat(chunk []byte, order binary.ByteOrder) (wavFormat, error) {
	if len(chunk) < plainFormatBytes || order.Uint16(chunk) == tagExtensible && len(chunk) < extensibleBytes {
		return wavFormat{}, fault.Invalidf("the WAV file's fmt chunk is too short")
	}
	f := wavFormat{signal: signal{rate: int(order.Uint32(chunk[4:])), channels: int(order.Uint16(chunk[2:]))}}
	if err := f.validate(); err != nil {
		return wavFormat{}, err
	}
	tag := order.Uint16(chunk)
	frameBytes := int(order.Uint16(chunk[12:]))
	bits := int(order.Uint16(chunk[14:]))
	// Hand-made headers get the frame's size wrong, so it counts only as padding.
	width := (bits + 7) / 8
	if width == 3 && frameBytes == 4*f.channels {
		width = 4
		f.padded24 = bits == 24
	}
	if tag == tagExtensible {
		f.padded24 = f.padded24 || width == 4 && order.Uint16(chunk[18:]) == 24
		// The tag opens the GUID: in RIFX as 32 bits or, from SoX, as 16.
		tag = cmp.Or(order.Uint16(chunk[24:]), order.Uint16(chunk[26:]))
	}
	coding, err := wavCoding(tag, bits, width)
	f.encoding = encoding{coding: coding, width: width, bigEndian: order == binary.BigEndian}
	return f, err
}

func wavCoding(tag uint16, bits, width int) (coding, error) {
	switch {
	case tag == tagPCM && width == 1:
		return unsigned, nil
	case tag == tagPCM && bits == 24 && width == 4:
		return low24In32, nil
	case tag == tagPCM && width >= 2 && width <= 8:
		return signed, nil
	case tag == tagFloat && (bits == 32 || bits == 64):
		return float, nil
	case tag == tagALaw && width == 1:
		return aLaw, nil
	case tag == tagMuLaw && width == 1:
		return muLaw, nil
	}
	name, ok := compressedTags[tag]
	if !ok {
		name = fmt.Sprintf("format 0x%04x of %d bits", tag, bits)
	}
	return 0, unsupported(name + " in WAV")
}
