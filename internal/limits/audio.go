package limits

// Audio.
const (
	MinSampleRate    = 1_000
	MaxSampleRate    = 768_000
	AudioChannels    = 256
	AudioPacketBytes = 4 << 20  // of one packet in a container, which may be cover art
	MP4IndexBytes    = 16 << 20 // of a moov or a moof box
	MP4Packets       = 1 << 22  // in one of those; about a day of AAC
)
