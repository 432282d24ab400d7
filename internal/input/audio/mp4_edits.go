package audio

import (
	"bytes"
	"math"
	"regexp"
	"strconv"

	"github.com/abema/go-mp4"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// edit is one entry of an edit list (ISO/IEC 14496-12, section 8.6.6), in seconds.
// It plays a part of the recording, or silence if start is negative.
type edit struct{ start, length float64 }

// preRoll is how much is decoded before an edit starts, since a packet overlaps those before it.
const preRoll = 2 * aacFrameSamples

// iTunSMPB matches the tag in which Apple's encoders give their priming samples.
var iTunSMPB = regexp.MustCompile(`(?s)iTunSMPB.{16} [0-9A-F]{8} ([0-9A-F]{8})`)

var errEdits = fault.New(fault.Unsupported, "the MP4 file's edit list repeats or reorders its audio, "+
	"or changes its speed; apply the edits with ffmpeg -i in.m4a out.wav")

// readEdits learns what a track plays. One with no edit list plays all of its recording.
func (t *mp4Track) readEdits(b *boxes, trak *mp4.BoxInfo, moov []byte) error {
	movieScale := float64(parseFirst[mp4.Mvhd](b, nil, "moov", "mvhd").Timescale)
	mediaScale := float64(parseFirst[mp4.Mdhd](b, trak, "mdia", "mdhd").Timescale)
	list := parseFirst[mp4.Elst](b, trak, "edts", "elst")
	if tag := iTunSMPB.FindSubmatch(moov); tag != nil {
		t.priming, _ = strconv.ParseInt(string(tag[1]), 16, 64) // it has matched as hex
	}
	if len(list.Entries) == 0 || movieScale == 0 || mediaScale == 0 {
		t.edits = []edit{{0, math.Inf(1)}}
		return nil
	}
	var played, silence float64
	for i, entry := range list.Entries {
		e := edit{float64(list.GetMediaTime(i)) / mediaScale, float64(list.GetSegmentDuration(i)) / movieScale}
		if e.length == 0 && e.start >= 0 && i == len(list.Entries)-1 {
			e.length = math.Inf(1) // A file in fragments does not know its length.
		}
		switch {
		case e.start < 0:
			silence += e.length
		case entry.MediaRateInteger != 1 || entry.MediaRateFraction != 0, e.start < played-1/movieScale:
			return errEdits
		case played == 0 && e.start > 0:
			t.priming = 0 // The first edit leaves it out.
			fallthrough
		default:
			played = e.start + e.length
		}
		t.edits = append(t.edits, e)
	}
	if silence > limits.BackgroundSeconds {
		return fault.New(fault.TooLarge,
			"the MP4 file's edit list holds more than %d seconds of silence", limits.BackgroundSeconds)
	}
	return nil
}

// WithoutEdits returns an MP4 file with its edit lists blanked, and any other data as it is.
func WithoutEdits(data []byte) []byte {
	if !isMP4(data) {
		return data
	}
	return bytes.ReplaceAll(data, []byte("edts"), []byte("free"))
}

// editor plays the decoded audio of MP4 files as their edit lists say. It counts in frames.
type editor struct {
	file   *mp4File
	codec  decoder
	signal signal

	track    *mp4Track // whose edits are being played
	position float64   // of the first frame of unplayed in the track's recording
	decoded  []float32
	unplayed []float32 // the tail of decoded
	dropped  int       // samples that were decoded and not played, less those that were played
}

// packet returns the next packet that is worth decoding.
func (e *editor) packet() ([]byte, error) {
	for {
		packet, err := e.file.nextPacket()
		if err != nil {
			return nil, err
		}
		if e.track != e.file.track {
			e.track = e.file.track
			e.position = 0
		}
		if len(e.track.edits) == 0 {
			continue
		}
		start, _ := e.span()
		if e.track.codec != aacCodec || e.position+aacFrameSamples+preRoll > start {
			return packet, nil
		}
		e.position += aacFrameSamples
	}
}

// span returns the frames of the recording that the first edit plays.
func (e *editor) span() (start, end float64) {
	first := e.track.edits[0]
	rate := float64(e.signal.rate)
	start = math.Round(first.start*rate) + float64(e.track.priming)
	return start, start + math.Round(first.length*rate)
}

func (e *editor) next(dst []float32) (_ []float32, err error) {
	if edits := e.track.edits; len(edits) > 0 && edits[0].start < 0 {
		return e.playSilence(dst), nil
	}
	if len(e.unplayed) == 0 {
		e.decoded, err = e.codec.next(e.decoded[:0])
		e.unplayed = e.decoded
		return dst, err
	}
	start, end := math.Inf(1), math.Inf(1)
	if len(e.track.edits) > 0 {
		start, end = e.span()
	}
	e.dropped += len(e.take(start))
	played := e.take(end)
	e.dropped -= len(played)
	if e.position >= end {
		e.track.edits = e.track.edits[1:]
	}
	// What is dropped escapes the limit on a clip's length, so it needs a bound of its own.
	if e.dropped > limits.ClipSeconds*e.signal.rate*e.signal.channels {
		return dst, fault.New(fault.TooLarge, "the MP4 file's edit list leaves out more than %d seconds; "+
			"apply the edits with ffmpeg -i in.m4a out.wav", limits.ClipSeconds)
	}
	return append(dst, played...), nil
}

// take returns the decoded samples that come before a frame of the recording.
func (e *editor) take(before float64) []float32 {
	frames := max(0, min(before-e.position, float64(len(e.unplayed)/e.signal.channels)))
	taken := e.unplayed[:int(frames)*e.signal.channels]
	e.unplayed = e.unplayed[len(taken):]
	e.position += frames
	return taken
}

// playSilence appends the next piece of an empty edit.
func (e *editor) playSilence(dst []float32) []float32 {
	first := &e.track.edits[0]
	rate := float64(e.signal.rate)
	frames := min(math.Round(first.length*rate), aacFrameSamples)
	first.length -= frames / rate
	if frames < aacFrameSamples {
		e.track.edits = e.track.edits[1:]
	}
	return append(dst, make([]float32, int(frames)*e.signal.channels)...)
}
