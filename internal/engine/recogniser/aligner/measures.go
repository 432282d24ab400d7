package aligner

import (
	"cmp"
	"math"
)

// Measure names one thing that the verdict knows of an utterance that a word has won.
type Measure int

// The measures.
const (
	// Constant is 1.
	Constant Measure = iota
	// Similarity is the mean cosine along the path, in which sure frames count most.
	Similarity
	// Expected is the similarity that one more of the word's examples would have.
	Expected
	// Confidence is how sure the encoder is of what it heard.
	Confidence
	// Blur is how much less sure it is than of the examples, as a log, from 0 down.
	Blur
	// Length is the log of the utterance's length over a usual word's.
	Length
	// Company is how much other sound adjoins the utterance, from 0 to 1.
	Company
	// LengthInCompany is the product of those two, since a short word turns up by chance within speech.
	LengthInCompany
	// Dip is the log of how far the worst stretch falls below the rest.
	Dip
	// Warping is the mean square of how far the path strays from a steady tempo.
	Warping
	// Words is the log of the number of words that might have won, up to manyWords.
	Words
	// Closeness is how close the next word came, from 0 to 1.
	Closeness
	// WordsInCompany is Company times the log of the number of words, however many.
	WordsInCompany
	// Lone is 1 if the word has one example, and so Expected is a guess.
	Lone

	// The rest are logs, and are for a run-off that goes by distance.

	// Distance is how far the utterance is from the word.
	Distance
	// Rival is how far it is from the next word.
	Rival
	// Spread is how far the word's examples are from each other, or 0 if that is not known.
	Spread
	// Variety is the number of different things that the word's frames are.
	Variety
	// Alone is 1, and no log, if no other word might have won.
	Alone
	// Cohort is how far the utterance is from the two words after the next.
	Cohort
	// LogMismatch and LogWarping are the logs of 1 less Similarity, and of Warping.
	LogMismatch
	LogWarping

	// MeasureCount is the number of measures.
	MeasureCount
)

// Measures holds a number for each Measure.
type Measures [MeasureCount]float64

const (
	// manyWords is the number of words beyond which more explain about as many impostors as they attract.
	manyWords = 10
	// usualFrames is the length of a usual word.
	usualFrames = 30
	// UsualConfidence is the encoder's confidence in clear speech.
	UsualConfidence = 0.8
	// mostExpected caps Expected. Examples that agree better are copies, and say no more of the next take.
	mostExpected = 0.89
	// loneAgreement stands in for Expected if a word has one example.
	loneAgreement = 0.78

	// Sound counts as company from companyRange decibels below the utterance's peak, and in full from companyFull.
	companyRange = 35
	companyFull  = 20
)

// alignments gathers how the words of an utterance lie in it.
type alignments struct {
	tuning       *Tuning
	comparisons  []comparison
	signal       bool
	missedOnsets int

	// These are sums over the states, and then over the frames, each weighed by its activity.
	taught, taughtConfidence, expected, lone float64
	distance, spread, variety                float64 // as logs
	heard, heardConfidence                   float64
	// straying is the sum, over the pairs, of the squared distance from a steady tempo.
	straying float64
}

// add aligns a template with some frames, which are at a distance from it if the run-off goes by that.
func (a *alignments) add(t *template, frames []Frame, distance float64) {
	path := align(t, frames)
	comparisons := compare(t, frames, path)
	if t.view == Signal {
		a.missedOnsets += missedOnsets(t, frames, path)
	} else {
		discountTreble(comparisons, t, frames, path)
	}
	a.comparisons = append(a.comparisons, comparisons...)
	a.signal = a.signal || t.view == Signal
	for _, s := range t.states {
		a.taughtConfidence += float64(s.activity * s.confidence)
	}
	a.taught += t.activity()
	if len(t.members) == 1 {
		a.lone += t.activity()
	}
	if distance > 0 {
		a.distance += math.Log(distance) * t.activity()
		a.spread += math.Log(cmp.Or(t.spread, 1)) * t.activity()
		a.variety += math.Log(cmp.Or(t.variety, 1)) * t.activity()
	}
	a.expected += t.expectedSimilarity() * t.activity()
	for i := range frames {
		d := &frames[i].Views[t.view]
		a.heard += float64(d.Activity)
		a.heardConfidence += float64(d.Activity * d.Confidence)
	}
	for _, p := range path {
		off := float64(p.state)/float64(len(t.states)) - float64(p.frame)/float64(len(frames))
		a.straying += off * off
	}
}

// join adds the alignments of other words.
func (a *alignments) join(other *alignments) {
	a.comparisons = append(a.comparisons, other.comparisons...)
	a.signal = a.signal || other.signal
	a.missedOnsets += other.missedOnsets
	a.taught += other.taught
	a.taughtConfidence += other.taughtConfidence
	a.expected += other.expected
	a.lone += other.lone
	a.distance += other.distance
	a.spread += other.spread
	a.variety += other.variety
	a.heard += other.heard
	a.heardConfidence += other.heardConfidence
	a.straying += other.straying
}

// measures returns all that the alignments show, given the utterance's company and the
// number of words that might have won.
func (a *alignments) measures(company, words float64) Measures {
	const small = 1e-3 // It keeps the measures of silence finite.
	mean := meanSimilarity(a.comparisons, anySimilarity)
	mostLevel := float32(1)
	if a.signal {
		mostLevel = a.tuning.SignalLevel
	}
	dip := float64(a.tuning.deepestDip(a.comparisons, mean, mostLevel)) + a.tuning.MissedOnset*float64(a.missedOnsets)
	m := Measures{
		Constant:       1,
		Similarity:     float64(mean),
		Expected:       a.expected / (a.taught + small),
		Confidence:     a.heardConfidence / (a.heard + small),
		Length:         math.Log(min(max(math.Sqrt(a.taught*a.heard), 5), 75) / usualFrames),
		Lone:           a.lone / (a.taught + small),
		Words:          math.Log(min(words, manyWords)),
		WordsInCompany: math.Log(words) * company,
		Distance:       a.distance / (a.taught + small),
		Spread:         a.spread / (a.taught + small),
		Variety:        a.variety / (a.taught + small),
		Company:        company,
		Dip:            math.Log1p(dip),
		Warping:        a.straying / (float64(len(a.comparisons)) + small),
	}
	taughtConfidence := a.taughtConfidence / (a.taught + small)
	m[Blur] = min(max(math.Log((m[Confidence]+small)/(taughtConfidence+small)), -0.4), 0)
	m[LengthInCompany] = m[Length] * company
	m[LogMismatch] = math.Log(1.01 - m[Similarity])
	m[LogWarping] = math.Log(m[Warping] + 1e-4)
	return m
}

// salience returns how much a frame counts as sound beside a peak of some decibels, from 0 to 1.
func (d *Description) salience(peak float32) float32 {
	return d.Activity * min(max((d.Decibels-peak+companyRange)/(companyRange-companyFull), 0), 1)
}

// company returns the mean salience of the frames round those from first up to last.
// It passes over the nearest on each side, which the alignment may merely have left out.
func company(frames []Frame, v View, first, last int) float64 {
	peak := Loudest(frames[first:last])
	var sum float32
	for gap := 1; gap < holdFrames; gap++ {
		for _, t := range [...]int{first - 1 - gap, last + gap} {
			if 0 <= t && t < len(frames) {
				sum += frames[t].Views[v].salience(peak)
			}
		}
	}
	return float64(sum) / (2 * (holdFrames - 1))
}
