package sensor

import (
	"cmp"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
)

// kind holds what differs between the inputs. Distances are as package aligner has them.
type kind struct {
	// frames is about how many a word of the usual length gets.
	frames float64
	// margin is the frames that an example keeps at each end, where its features have begun to rise.
	margin float64
	// leastReward is the distance at which a frame is evidence for a word, however closely its examples agree.
	leastReward float64
	// The second verdict is for a vocabulary in which no word has two examples.
	verdict, loneVerdict aligner.Verdict
}

var (
	eventKind  = kind{frames: 32, margin: 1, leastReward: 0.5, verdict: fittedEvents, loneVerdict: fittedEventsLone}
	rhythmKind = kind{frames: 80, margin: 3, leastReward: 0.5, verdict: fittedRhythm, loneVerdict: fittedRhythmLone}
	sampleKind = kind{frames: 32, margin: 1, leastReward: 0.25, verdict: fittedSamples, loneVerdict: fittedSamplesLone}
)

// Features.
var (
	bump, _            = gaussian(1.4)
	smoothing, sloping = gaussian(1.3)

	eventBlocks  = []block{{weight: 1, softness: 0.3, centred: true}}
	sampleBlocks = []block{
		slope:     {weight: 1, softness: 0.5},
		roughness: {weight: 1, softness: 1},
		swing:     {weight: 1, softness: 1},
		level:     {weight: 1, softness: 2, centred: true},
	}
)

const (
	// swingFrames is about how far back the mean reaches that a swing is measured from.
	swingFrames = 12
	// A channel's noise is this quantile of its roughness.
	noiseQuantile = 0.1
	// roughMotion is how much roughness counts as motion, beside slope.
	roughMotion = 0.5

	// Words with more than about rhythmEvents are no rhythm, however few their channels.
	rhythmEvents = 30
	// These are the aligner's stiffness. That of a rhythm is multiplied by the square of its number of gaps.
	eventStiffness, rhythmStiffness, sampleStiffness = 12, 10, 5

	// distanceFloor is the aligner's.
	distanceFloor = 0.01
	// assumedSpread stands in for the distance between two examples of a word, if there is only one.
	assumedSpread = 0.15
	// leastPause is the fewest frames of rest that end an utterance.
	leastPause = 15
	// A counter-example is one utterance up to longestRival usual words, and a phrase may last longestPhrase.
	longestRival, longestPhrase = 3, 40
)

// tuning returns the aligner's for the front end, given the usual distance between two examples of a word, or 0.
func (f *FrontEnd) tuning(spread float64) *aligner.Tuning {
	// Every cost follows the reward, which is well above the distance of a word from itself.
	reward := float32(min(max(f.kind.leastReward, 2.5*cmp.Or(spread, assumedSpread)), 0.7))
	t := &aligner.Tuning{
		Step:    f.step,
		Margins: 6,

		SameSaying:    float32(1 - min(max(2*cmp.Or(spread, 1), 0.2), 0.8)),
		Reliance:      3,
		UnlikeFellows: float64(1 - reward),

		Filler:          1,
		Reward:          reward,
		ClipReward:      max(reward, 0.6),
		StayCost:        0.08 * reward,
		SkipCost:        0.08 * reward,
		DoubleSkipCost:  0.2 * reward,
		PauseCost:       0.7 * reward,
		LookaheadGain:   0.3 * reward,
		LookaheadStates: 8,
		Rhythmic:        f.kind == &rhythmKind,

		CloseCall: reward,
		Distance:  aligner.DistanceTuning{Stiffness: f.stiffness, Floor: distanceFloor, Spread: spread},

		WordCost:        2 * reward,
		Unexplained:     0.2 * reward,
		MostUnexplained: 7,
		BreakFrames:     max(f.pause, leastPause),
		UtteranceFrames: int(longestPhrase * f.usual / f.step),

		LeastSpread:    0.05,
		UsualShortfall: 1.1,

		Verdict: f.kind.verdict,
	}
	if spread == 0 {
		t.Verdict = f.kind.loneVerdict
	}
	for _, b := range f.blocks {
		if b.weight > 0 {
			t.Dimensions += f.width + 1
		}
	}
	return t
}
