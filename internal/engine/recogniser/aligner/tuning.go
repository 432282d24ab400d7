package aligner

import "github.com/engram/engram/internal/engine/simd"

// Tuning is all that the aligner knows of a front end. Similarities are cosines,
// and a distance is 1 less a similarity. It must not change once it is in use.
type Tuning struct {
	// Step is the seconds from one frame to the next.
	Step float64
	// Margins is the number of a word's frames that the front end's blur adds at its ends, whatever its tempo.
	Margins float64
	// A frame's vector has Dimensions that the search compares, and then Details that only a run-off does.
	Dimensions, Details int

	// SameSaying is the similarity from which two examples of a word are averaged.
	SameSaying float32
	// Reliance is the power of its examples' agreement by which a state is weighed.
	Reliance float64
	// UnlikeFellows is the similarity below which an example is reported as unlike the others of its word.
	UnlikeFellows float64

	// Filler is how well "some other input" fits a frame. A path's evidence is what it gains over that.
	Filler float32
	// Reward lowers the filler on an active frame. It is for vectors that keep their length in a pause.
	// A word in a stream must not take in its neighbours. A clip has none, so its ClipReward may be greater.
	Reward, ClipReward float32
	// StayCost, SkipCost and DoubleSkipCost are charged for staying in a state, and for advancing by two and by three.
	StayCost, SkipCost, DoubleSkipCost float32
	// PauseCost is the most that a frame of a pause costs a path, so that a word may hold one.
	PauseCost float32
	// LookaheadGain is what a path may yet gain from each of its next LookaheadStates states.
	LookaheadGain   float32
	LookaheadStates int
	// Rhythmic says that words are made of knocks, which last as long at any tempo.
	Rhythmic bool

	// CloseCall is the evidence, for each frame, by which a word may trail and still enter a run-off.
	CloseCall float32
	// A run-off goes by detail if there are Details, and by distance if there are none.
	Detail   DetailTuning
	Distance DistanceTuning

	// In a phrase, each word costs WordCost, and each active frame that is left to no word costs Unexplained.
	WordCost, Unexplained float32
	// MostUnexplained is the number of such frames in one gap at which a phrase's score falls to a half.
	MostUnexplained float32
	// Words that run together fit badly where they join. JoinDip is how much of that is not counted against them.
	JoinDip float64
	// BreakFrames is the pause that sets an utterance apart. A stream then looks for a phrase that ends there.
	BreakFrames int
	// UtteranceFrames bounds an utterance that is read as a phrase.
	UtteranceFrames int

	// A frame's shortfall adds to a dip once it exceeds UsualShortfall spreads, each of at least LeastSpread.
	LeastSpread, UsualShortfall float32
	// SignalLevel is the most similarity that is expected in the view Signal, since any room smears it.
	SignalLevel float32
	// MissedOnset is the dip, in frames, that a missing beep or clap counts as.
	MissedOnset float64

	Verdict Verdict
}

// DetailTuning is for a run-off that goes by the details of the frames.
type DetailTuning struct {
	// Share is how much of a comparison goes by the details.
	Share float32
	// SearchWeight is how much the search's own evidence counts beside those comparisons.
	// Much of its worth is in averaging, so it loses LoneDiscount over the number of examples.
	SearchWeight, LoneDiscount float32
	// Change is the power of its rate of change by which a frame is weighed.
	Change float64
	// Unmatched is charged for each frame that is left over at either end.
	Unmatched float32
	// CounterExampleBonus gives a near tie to a counter-example, since someone has said that it is not the word.
	CounterExampleBonus float32
}

// DistanceTuning is for a run-off that goes by distance.
type DistanceTuning struct {
	// Stiffness turns the mean square of a path's departure from a steady tempo, in words' lengths, into distance.
	Stiffness float64
	// Floor is added to every distance. Without it, examples that are exact copies would admit nothing else.
	Floor float64
	// Spread is the usual distance between two examples of a word, or 0 if no word has two.
	Spread float64
}

// searched returns how much of a vector the search uses: the Dimensions, and one
// that grows as they fade. A simd.Dense takes its inputs in fours.
func (t *Tuning) searched() int { return (t.Dimensions + 4) &^ 3 }

// VectorLength returns the length of a frame's vector.
func (t *Tuning) VectorLength() int { return simd.Padded(t.searched() + t.Details) }

// DetailsOf returns the part of a vector that holds the details.
func (t *Tuning) DetailsOf(v []float32) []float32 { return v[t.searched():][:t.Details] }

// patience returns the longest pause after which a phrase that is not yet whole may go on.
func (t *Tuning) patience() int { return 4 * t.BreakFrames }
