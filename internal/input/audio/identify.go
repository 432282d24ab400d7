package audio

import (
	"bufio"
	"bytes"
	"context"
	"io"

	"github.com/engram/engram/internal/fault"
)

// headBytes is how many bytes are enough to tell any format from the others.
const headBytes = 12

// supportedFormats names each codec with its container, since a refusal may be of the pair.
const supportedFormats = "PCM in WAV, a .flac, .mp3 or .aac file, AAC-LC or Opus in M4A or MP4, " +
	"Opus or Vorbis in Ogg or WebM, or raw samples with their encoding and rate (such as ?encoding=s16le&rate=16000)"

// format is a kind of file that can be decoded.
type format struct {
	name      string
	mediaType string
	open      func(context.Context, *bufio.Reader) (decoder, signal, error)
}

// signature names the kind of data that has some magic bytes at an offset.
type signature struct {
	offset      int
	magic, name string
}

// foreign lists the formats that people send and that cannot be read, so that the error can name them.
var foreign = []signature{
	{4, "moof", "a fragment of MP4 without the recording's start"},
	{4, "styp", "a fragment of MP4 without the recording's start"},
	{0, "ADIF", "AAC in ADIF"},
	{0, "\xff\xf4", "MP2"},
	{0, "\xff\xf5", "MP2"},
	{0, "\xff\xfc", "MP2"},
	{0, "\xff\xfd", "MP2"},
	{8, "AIFF", "AIFF"},
	{8, "AIFC", "AIFF"},
	{0, "#!AMR", "AMR"},
	{0, "caff", "CAF"},
	{0, ".snd", "Sun AU"},
	{0, "\x30\x26\xb2\x75", "WMA"},
	{0, "wvpk", "WavPack"},
	{0, "MAC ", "Monkey's Audio"},
	{0, "riff", "Wave64"},
	{0, "NIST_1A", "NIST SPHERE"},
	{0, "\x0b\x77", "AC-3"},
	{0, "MThd", "MIDI"},
	{8, "AVI ", "AVI"},
	{0, "FLV\x01", "FLV"},
	{0, "PK\x03\x04", "a ZIP archive"},
	{0, "\x1f\x8b\x08", "gzip"},
	{0, "UklGR", "WAV in base64"},
	{0, "data:", "a data URL"},
	{0, "------", "a multipart form"},
}

func nameOf(head []byte, signatures []signature, otherwise string) string {
	for _, s := range signatures {
		if bytes.HasPrefix(head[min(s.offset, len(head)):], []byte(s.magic)) {
			return s.name
		}
	}
	return otherwise
}

// MediaType returns the type of a recording, such as audio/wav, or "" for raw samples. It goes by
// the first bytes alone, and reports whether they are of a format that [Open] reads.
func MediaType(data []byte, raw *Raw) (mediaType string, known bool) {
	format, err := identify(bufio.NewReaderSize(bytes.NewReader(data), bufferBytes), raw)
	return format.mediaType, err == nil
}

// identify tells the format from the first bytes, and leaves r at its start. Data that is
// described as raw is taken for a file only if it has a signature too long to occur by chance.
func identify(r *bufio.Reader, raw *Raw) (format, error) {
	if raw == nil {
		if err := skipID3(r); err != nil {
			return format{}, err
		}
	}
	head, err := r.Peek(headBytes)
	if err != nil && err != io.EOF {
		return format{}, err
	}
	switch {
	case isWAV(head):
		return format{"WAV file", "audio/wav", openWAV}, nil
	case bytes.HasPrefix(head, []byte(flacMagic)):
		return format{"FLAC file", "audio/flac", openFLAC}, nil
	case bytes.HasPrefix(head, []byte("OggS\x00")):
		return format{"Ogg file", "audio/ogg", openOgg}, nil
	case bytes.HasPrefix(head, []byte("\x1a\x45\xdf\xa3")):
		return format{"WebM file", "audio/webm", openWebM}, nil
	case raw != nil && isID3(head):
		return identify(r, nil)
	case raw != nil:
		return format{"raw audio", "", raw.open}, nil
	case len(head) == 0:
		return format{}, fault.Invalidf("there is no audio: send %s", supportedFormats)
	case isMP4(head):
		return format{"MP4 file", "audio/mp4", openMP4}, nil
	case isADTS(head):
		return format{"AAC file", "audio/aac", openADTS}, nil
	}
	if name := nameOf(head, foreign, ""); name != "" {
		return format{}, unsupported(name)
	}
	if holdsMP3(r) {
		return format{"MP3 file", "audio/mpeg", openMP3}, nil
	}
	return format{}, fault.New(fault.Unsupported, "the audio's format is unknown: send %s", supportedFormats)
}

func unsupported(name string) error {
	return fault.New(fault.Unsupported, "%s is not supported: send %s", name, supportedFormats)
}
