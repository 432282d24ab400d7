package mp3

// HeaderBytes is the size of the header that starts every frame.
const HeaderBytes = 4

// Header describes a frame.
type Header struct {
	Rate       int // samples a second
	Channels   int
	FrameBytes int // with the header

	lowRate   bool // MPEG-2 or 2.5: one granule a frame, not two
	checksum  bool
	midSide   bool
	intensity bool
}

// Kilobits a second by index. Index 0, the free format, is not read.
var (
	bitRates    = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	lowBitRates = [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
)

// sampleRates is indexed by version (2.5, reserved, 2, 1) and frequency.
var sampleRates = [4][4]int{{11025, 12000, 8000}, {}, {22050, 24000, 16000}, {44100, 48000, 32000}}

// ParseHeader reads the Layer III header at the start of b, if there is one.
func ParseHeader(b []byte) (Header, bool) {
	const (
		syncAndLayer = 0xe6 // a mask for the second byte
		layerIII     = 0xe2
		jointStereo  = 1
		mono         = 3
	)
	if len(b) < HeaderBytes || b[0] != 0xff || b[1]&syncAndLayer != layerIII {
		return Header{}, false
	}
	version := b[1] >> 3 & 3
	mode := b[3] >> 6
	h := Header{
		Rate:      sampleRates[version][b[2]>>2&3],
		Channels:  2,
		lowRate:   version != 3,
		checksum:  b[1]&1 == 0,
		midSide:   mode == jointStereo && b[3]&0x20 != 0,
		intensity: mode == jointStereo && b[3]&0x10 != 0,
	}
	if mode == mono {
		h.Channels = 1
	}
	kilobits := bitRates[b[2]>>4]
	if h.lowRate {
		kilobits = lowBitRates[b[2]>>4]
	}
	if h.Rate == 0 || kilobits == 0 {
		return Header{}, false
	}
	h.FrameBytes = h.granules()*lines/8*kilobits*1000/h.Rate + int(b[2]>>1&1)
	return h, true
}

func (h Header) granules() int {
	if h.lowRate {
		return 1
	}
	return 2
}

func (h Header) sideInfoStart() int {
	if h.checksum {
		return HeaderBytes + 2
	}
	return HeaderBytes
}

func (h Header) sideInfoBytes() int {
	switch h.granules() * h.Channels {
	case 1:
		return 9
	case 2:
		return 17
	}
	return 32
}

// EncoderInfo reports whether frame is the Xing or Info frame that encoders
// write in front of the audio, and how many samples of delay to drop after it.
func (h Header) EncoderInfo(frame []byte) (delay int, ok bool) {
	const decoderDelay = 529
	const delayOffset = 21 // in LAME's extension, which FFmpeg writes too
	tag := frame[min(HeaderBytes+h.sideInfoBytes(), len(frame)):]
	if len(tag) < 8 || string(tag[:4]) != "Xing" && string(tag[:4]) != "Info" {
		return 0, false
	}
	at := 8 + delayOffset
	for flag, size := range [...]int{4, 4, 100, 4} { // frames, bytes, seek table, quality
		at += size * int(tag[7]>>flag&1)
	}
	if len(tag) < at+2 {
		return 0, true
	}
	return decoderDelay + (int(tag[at])<<4 | int(tag[at+1])>>4), true
}
