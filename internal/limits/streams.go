package limits

import "time"

// Live streams.
const (
	Streams         = 1_000 // open at once, over HTTP, WebSocket and Wyoming, unless --max-streams says otherwise
	LeastFlushAfter = 10 * time.Millisecond

	WyomingConnections = 4_096
	WyomingJSONBytes   = 16 << 10         // of an event's header, and of its data; audio may be any size
	WyomingPatience    = 10 * time.Minute // a satellite sends nothing while its assistant listens and answers
)

// Words from text.
const (
	SpokenTextBytes  = 500
	SpokenBytes      = 8 << 20     // of the audio of one take
	SpeakingPatience = time.Minute // for one take; a service may first have to fetch the voice
)
