package limits

// Audio.
const (
	MinSampleRate    = 1_000
	MaxSampleRate    = 768_000
	AudioChannels    = 256
	AudioPacketBytes = 4 << 20 // of one packet in Ogg or WebM, which may be cover art
)
