package limits

// Words.
const (
	WordSeconds   = 10    // of a spoken example, once trimmed
	EventChannels = 4_096 // of an events recogniser
)
