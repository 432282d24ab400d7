package limits

// Words.
const (
	WordSeconds   = 10    // of a spoken example, once trimmed
	EventChannels = 4_096 // of an events recogniser
)

// Phrases.
const (
	Phrases       = 200    // of a recogniser
	StepRepeats   = 32     // the most that a step's max may be
	PhraseSlots   = 1_000  // the max of all steps, added up
	PhraseChoices = 10_000 // the words of all steps, each times its max, added up
	PhraseSeconds = 20     // of one spoken utterance
	WakeWords     = 16
)
