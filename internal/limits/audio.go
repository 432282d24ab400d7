package limits

// Audio.
const (
	MinSampleRate   = 1_000
	MaxSampleRate   = 768_000
	AudioChannels   = 256
	AudioPacketSize = 1 << 20 // bytes of one compressed packet
)
