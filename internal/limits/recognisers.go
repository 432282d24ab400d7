package limits

// Recognisers.
const (
	Examples          = 10_000    // in a recogniser, counter-examples included
	ExamplesAtOnce    = 1_000     // in one request
	ClipSeconds       = 60        // of audio to teach or recognise
	BackgroundSeconds = 3_600     // of audio in one counter-example
	ClipEvents        = 1_000_000 // in a clip or a counter-example
	ClipValues        = 4_000_000 // numbers in a clip or a counter-example of samples
	ClipBytes         = 128 << 20 // of a request that teaches or recognises

	MinResolution = 1e-9 // seconds
	MaxResolution = 1e12

	SampleChannels = 1_024
	MinRowRate     = 1e-6 // rows of samples a second
	MaxRowRate     = 1e6

	SpikingSteps = 100_000_000 // that one recognition simulates, over all columns; a word costs a column about 1,500
)
