package audio

import "encoding/binary"

// WAV returns a file of signed, little-endian samples that are width bytes each, from 2 up.
func WAV(samples []byte, rate, width, channels int) []byte {
	const headerBytes, formatBytes, integers = 44, 16, 1
	le := binary.LittleEndian
	file := append(make([]byte, 0, headerBytes+len(samples)), "RIFF"...)
	file = le.AppendUint32(file, uint32(headerBytes-8+len(samples)))
	file = le.AppendUint32(append(file, "WAVEfmt "...), formatBytes)
	file = le.AppendUint16(file, integers)
	file = le.AppendUint16(file, uint16(channels))
	file = le.AppendUint32(file, uint32(rate))
	file = le.AppendUint32(file, uint32(rate*width*channels))
	file = le.AppendUint16(file, uint16(width*channels))
	file = le.AppendUint16(file, uint16(8*width))
	file = le.AppendUint32(append(file, "data"...), uint32(len(samples)))
	return append(file, samples...)
}
