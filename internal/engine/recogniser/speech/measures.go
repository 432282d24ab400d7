package speech

import "math"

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
	// usualConfidence is the encoder's confidence in clear speech.
	usualConfidence = 0.8
	// mostExpected caps Expected. Examples that agree better are copies, and say no more of the next take.
	mostExpected = 0.89
	// loneAgreement stands in for Expected if a word has one example.
	loneAgreement = 0.78

	// Sound counts as company from companyRange decibels below the utterance's peak, and in full from companyFull.
	companyRange = 35
	companyFull  = 20
)

// alignments gathers how the words of an utterance lie in it. The zero value is ready to use.
type alignments struct {
	comparisons  []comparison
	spectral     bool
	missedOnsets int

	// These are sums over the states, and then over the frames, each weighed by its activity.
	taught, taughtConfidence, expected, lone float64
	heard, heardConfidence                   float64
	// straying is the sum, over the pairs, of the squared distance from a steady tempo.
	straying float64
}

// add aligns a template with some frames.
func (a *alignments) add(t *template, frames []frame) {
	path := align(t, frames)
	comparisons := compare(t, frames, path)
	if t.view == spectral {
		a.missedOnsets += missedOnsets(t, frames, path)
	} else {
		discountTreble(comparisons, t, frames, path)
	}
	a.comparisons = append(a.comparisons, comparisons...)
	a.spectral = a.spectral || t.view == spectral
	for _, s := range t.states {
		a.taughtConfidence += float64(s.activity * s.confidence)
	}
	a.taught += t.activity()
	if len(t.members) == 1 {
		a.lone += t.activity()
	}
	a.expected += t.expectedSimilarity() * t.activity()
	for i := range frames {
		d := &frames[i][t.view]
		a.heard += float64(d.activity)
		a.heardConfidence += float64(d.activity * d.confidence)
	}
	for _, p := range path {
		off := float64(p.state)/float64(len(t.states)) - float64(p.frame)/float64(len(frames))
		a.straying += off * off
	}
}

// join adds the alignments of other words.
func (a *alignments) join(other *alignments) {
	a.comparisons = append(a.comparisons, other.comparisons...)
	a.spectral = a.spectral || other.spectral
	a.missedOnsets += other.missedOnsets
	a.taught += other.taught
	a.taughtConfidence += other.taughtConfidence
	a.expected += other.expected
	a.lone += other.lone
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
	if a.spectral {
		mostLevel = tuning.SpectralLevel
	}
	dip := float64(deepestDip(a.comparisons, mean, mostLevel)) + tuning.MissedOnset*float64(a.missedOnsets)
	m := Measures{
		Constant:       1,
		Similarity:     float64(mean),
		Expected:       a.expected / (a.taught + small),
		Confidence:     a.heardConfidence / (a.heard + small),
		Length:         math.Log(min(max(math.Sqrt(a.taught*a.heard), 5), 75) / usualFrames),
		Lone:           a.lone / (a.taught + small),
		Words:          math.Log(min(words, manyWords)),
		WordsInCompany: math.Log(words) * company,
		Company:        company,
		Dip:            math.Log1p(dip),
		Warping:        a.straying / (float64(len(a.comparisons)) + small),
	}
	taughtConfidence := a.taughtConfidence / (a.taught + small)
	m[Blur] = min(max(math.Log((m[Confidence]+small)/(taughtConfidence+small)), -0.4), 0)
	m[LengthInCompany] = m[Length] * company
	return m
}

// salience returns how much a frame counts as sound beside a peak of some decibels, from 0 to 1.
func (d *description) salience(peak float32) float32 {
	return d.activity * min(max((d.decibels-peak+companyRange)/(companyRange-companyFull), 0), 1)
}

// company returns the mean salience of the frames round those from first up to last.
// It passes over the nearest on each side, which the alignment may merely have left out.
func company(frames []frame, v view, first, last int) float64 {
	peak := loudest(frames[first:last])
	var sum float32
	for gap := 1; gap < holdFrames; gap++ {
		for _, t := range [...]int{first - 1 - gap, last + gap} {
			if 0 <= t && t < len(frames) {
				sum += frames[t][v].salience(peak)
			}
		}
	}
	return float64(sum) / (2 * (holdFrames - 1))
}
