package speech

// parameters are the tuned numbers of the search. Similarities are cosines.
type parameters struct {
	// Cepstral is the weight of the encoder's cepstral part beside its phonetic part.
	Cepstral float32
	// SureConfidence is the encoder's confidence from which a frame of speech counts in full.
	SureConfidence float32

	// SameSaying is the similarity from which two examples of a word are averaged.
	SameSaying float32
	// Reliance is the power of its examples' agreement by which a state is weighed.
	Reliance float64
	// UnlikeFellows is the similarity below which an example is reported as unlike the others of its word.
	UnlikeFellows float64

	// Filler is how well "some other sound" fits any frame. A path's evidence is what it gains over that.
	Filler float32
	// StayCost, SkipCost and DoubleSkipCost are charged for staying in a state, and for advancing by two and by three.
	StayCost, SkipCost, DoubleSkipCost float32
	// PauseCost is the most that a silent frame costs a path, so that a phrase may hold a pause.
	PauseCost float32
	// LookaheadGain is what a path may yet gain from each of its next LookaheadStates states.
	LookaheadGain   float32
	LookaheadStates int

	// CloseCall is the evidence, for each frame, by which a word may trail and still enter a run-off.
	CloseCall float32
	// Detail is the share of a run-off's comparisons that goes by the cepstra of the sound as it is.
	Detail float32
	// SearchWeight is how much the search's own evidence counts in a run-off, beside those comparisons.
	// Much of its worth is in averaging, so it loses LoneDiscount over the number of examples.
	SearchWeight, LoneDiscount float32
	// Change is the power of its rate of change by which a frame is weighed in a run-off.
	Change float64
	// Unmatched is charged there for each frame that is left over at either end.
	Unmatched float32
	// CounterExampleBonus gives a near tie to a counter-example, since someone has said that it is not the word.
	CounterExampleBonus float32

	// In a phrase, each word costs WordCost, and each frame of sound that is left to no word costs Unexplained.
	WordCost, Unexplained float32
	// MostUnexplained is the number of such frames in one gap at which a phrase's score falls to a half.
	MostUnexplained float32
	// JoinDip is the depth of a dip that words which run together are forgiven.
	JoinDip float64

	// A frame's shortfall adds to a dip once it exceeds UsualShortfall spreads, each of at least LeastSpread.
	LeastSpread, UsualShortfall float32
	// SpectralLevel is the most similarity that is expected of a sound that is not speech, which any room smears.
	SpectralLevel float32
	// MissedOnset is the dip, in frames, that a missing beep or clap counts as.
	MissedOnset float64
}

var tuning = parameters{
	Cepstral:       0.5,
	SureConfidence: 0.5,

	SameSaying:    0.3,
	Reliance:      2.5,
	UnlikeFellows: 0.5,

	Filler:          0.3,
	StayCost:        0.02,
	SkipCost:        0.02,
	DoubleSkipCost:  0.1,
	PauseCost:       0.15,
	LookaheadGain:   0.25,
	LookaheadStates: 12,

	CloseCall:           0.15,
	Detail:              0.6,
	SearchWeight:        1.5,
	LoneDiscount:        0.8,
	Change:              0.6,
	Unmatched:           0.05,
	CounterExampleBonus: 0.04,

	WordCost:        1,
	Unexplained:     0.1,
	MostUnexplained: 7,
	JoinDip:         1.5,

	LeastSpread:    0.05,
	UsualShortfall: 1.1,
	SpectralLevel:  0.7,
	MissedOnset:    50,
}
