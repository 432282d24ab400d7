package audio

import (
	"bufio"
)

// skipID3 passes over any ID3v2 tags that come next.
func skipID3(r *bufio.Reader) error {
	const (
		headerBytes = 10
		hasFooter   = 0x10
	)
	for {
		head, _ := r.Peek(headerBytes) // the caller's next read meets the same error
		if !isID3(head) {
			return nil
		}
		var size int64
		for _, b := range head[6:] {
			size = size<<7 | int64(b)
		}
		if head[5]&hasFooter != 0 {
			size += headerBytes
		}
		if err := skip(r, headerBytes+size); err != nil {
			return err
		}
	}
}

func isID3(head []byte) bool {
	return len(head) >= 10 && string(head[:3]) == "ID3" && head[3] <= 4 && head[6]|head[7]|head[8]|head[9] < 0x80
}
