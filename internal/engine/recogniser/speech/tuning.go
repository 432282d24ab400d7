package speech

import (
	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/limits"
)

const (
	// cepstralWeight is that of the encoder's cepstral part beside its phonetic part.
	cepstralWeight = 0.5
	// sureConfidence is the encoder's confidence from which a frame of speech counts in full.
	sureConfidence = 0.5
)

// Tuning is the aligner's for audio.
var Tuning = &aligner.Tuning{
	Step:       1.0 / stepsPerSecond,
	Dimensions: encoder.Dimensions,
	Details:    detailDimensions,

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

	CloseCall: 0.15,
	Detail: aligner.DetailTuning{
		Share:               0.6,
		SearchWeight:        1.5,
		LoneDiscount:        0.8,
		Change:              0.6,
		Unmatched:           0.05,
		CounterExampleBonus: 0.04,
	},

	WordCost:        1,
	Unexplained:     0.1,
	MostUnexplained: 7,
	JoinDip:         1.5,
	BreakFrames:     15,
	UtteranceFrames: limits.PhraseSeconds * stepsPerSecond,

	LeastSpread:    0.05,
	UsualShortfall: 1.1,
	SignalLevel:    0.7,
	MissedOnset:    50,

	Verdict: fitted,
}
