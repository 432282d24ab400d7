package audio

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/engram/engram/internal/fault"
)

// rawPeekBytes is how far into raw samples the signs of a file are looked for.
const rawPeekBytes = 8 << 10

// CheckRaw refuses a file that has been described as raw samples and would be heard
// as noise. [Open] makes no such check, so that whatever was once taught still opens.
func CheckRaw(data []byte) error {
	return peekRaw(bufio.NewReaderSize(bytes.NewReader(data), rawPeekBytes))
}

// CheckedRaw is [CheckRaw] for a stream. The reader that it returns makes the
// check on its first Read, and so does not wait for the stream before that.
func CheckedRaw(r io.Reader) io.Reader {
	return &rawChecker{source: bufio.NewReaderSize(r, rawPeekBytes)}
}

type rawChecker struct {
	source  *bufio.Reader
	checked bool
	refusal error
}

func (c *rawChecker) Read(p []byte) (int, error) {
	if !c.checked {
		c.checked = true
		c.refusal = peekRaw(c.source)
	}
	if c.refusal != nil {
		return 0, c.refusal
	}
	return c.source.Read(p)
}

func peekRaw(r *bufio.Reader) error {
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
