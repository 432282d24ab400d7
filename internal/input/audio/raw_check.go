package audio

import (
	"bufio"
	"slices"
	"strings"

	"github.com/engram/engram/internal/fault"
)

// RawPeekBytes is the buffer that CheckRaw needs to find the signs of a file.
const RawPeekBytes = 8 << 10

// CheckRaw refuses a file that has been described as raw samples and would be heard as noise.
// It only peeks at r. [Open] makes no such check, so that whatever was once taught still opens.
func CheckRaw(r *bufio.Reader) error {
	head, _ := r.Peek(headBytes) // the next read meets the same error
	name := nameOf(head, unmistakable, "")
	switch {
	case isMP4(head):
		name = "MP4"
	case isADTS(head) && startsADTS(r):
		name = "AAC"
	case name == "" && startsFrames(r, 0):
		name = "MP3"
	case name == "":
		return nil
	}
	return fault.New(fault.Unsupported,
		"the body is %s, not raw samples: leave out the query's encoding, rate and channels", name)
}

// unmistakable are the foreign signatures that samples do not start with by
// chance. A steady signal repeats one byte.
var unmistakable = slices.DeleteFunc(slices.Clone(foreign), func(s signature) bool {
	return len(s.magic) < 3 || strings.Trim(s.magic, s.magic[:1]) == ""
})
