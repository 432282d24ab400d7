package audio

import "bytes"

// lacing is how a Matroska block packs several packets (RFC 9559, section 10.3).
type lacing int

const (
	noLacing lacing = iota
	xiphLacing
	fixedLacing
	ebmlLacing
)

// unlace splits a block's payload into its packets.
func unlace(payload []byte, kind lacing) ([][]byte, error) {
	if kind == noLacing {
		return [][]byte{payload}, nil
	}
	if len(payload) == 0 {
		return nil, errEBML
	}
	r := bytes.NewBuffer(payload[1:])
	sizes := make([]int64, payload[0]) // of all but the last packet
	for i := range sizes {
		var err error
		switch kind {
		case xiphLacing:
			sizes[i], err = readXiphSize(r)
		case fixedLacing:
			sizes[i] = int64(r.Len() / (len(sizes) + 1))
		default:
			var width int
			sizes[i], width, err = readVarint(r)
			if err == nil && i > 0 {
				sizes[i] += sizes[i-1] - (1<<(7*width-1) - 1) // a signed difference
			}
		}
		if err != nil {
			return nil, errEBML
		}
	}
	var packets [][]byte
	for _, size := range sizes {
		if size < 0 || size > int64(r.Len()) {
			return nil, errEBML
		}
		packets = append(packets, r.Next(int(size)))
	}
	return append(packets, r.Bytes()), nil
}

// readXiphSize reads a size that is the sum of its bytes, of which all but the last are 255.
func readXiphSize(r *bytes.Buffer) (size int64, err error) {
	for {
		b, err := r.ReadByte()
		if err != nil {
			return 0, err
		}
		size += int64(b)
		if b != 0xff {
			return size, nil
		}
	}
}
