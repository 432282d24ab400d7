package words

import (
	"cmp"
	"maps"
	"slices"
)

// A close call gets a second opinion, from the phones that were said. They are
// too slow to derive for every clip, and most clips do not need them.
const (
	closeShares   = 0.08 // apart, within which words contend for the first place
	closeMargin   = 0.08 // from the bar, within which a match is in doubt
	contenders    = 3    // at most
	witnesses     = 4    // closest examples of a word that are consulted
	opinionWeight = 0.45 // of a difference in opinion, beside one in shares
)

// opinion returns how well the phones of the utterance agree with those of a
// word on the shortlist, from 0 to 1.
func (h *hearing) opinion(word string) float64 {
	if opinion, known := h.opinions[word]; known {
		return opinion
	}
	var sum, count float64
	for _, a := range h.shortlist {
		if a.Word == word && count < witnesses {
			sum, count = sum+h.follow(a).phoneAgreement(), count+1
		}
	}
	h.opinions[word] = sum / count
	return sum / count
}

// phoneAgreement averages the similarity of the phones that the path pairs, the loud ones above all.
func (f fit) phoneAgreement() float64 {
	taught, heard := f.taught.phones(), f.heard.phones()
	var sum, total float32
	for _, s := range f.path {
		weight := f.taught.filter.weights[s.taught] * f.heard.voices[0].weights[s.heard]
		sum += weight * weight * taught[s.taught].Vector.Dot(&heard[s.heard].Vector)
		total += weight * weight
	}
	return float64(sum / (total + 1e-9))
}

// elect returns the word with the greatest share, after it has moved the shares
// of any close contenders by the second opinion.
func (h *hearing) elect(shares map[string]float64) string {
	greater := func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) }
	ranked := slices.SortedFunc(maps.Keys(shares), greater)
	leader := ranked[0]
	for _, word := range ranked[1:min(len(ranked), contenders)] {
		if h.settings.Audio() && shares[leader]-shares[word] < closeShares {
			shares[word] += opinionWeight * (h.opinion(word) - h.opinion(leader))
		}
	}
	return slices.MinFunc(ranked, greater)
}
