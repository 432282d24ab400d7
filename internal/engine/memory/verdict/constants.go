package verdict

// Constants are the numbers of the model that are fitted to data. They weigh the
// fields of [Comparison] and [Kind] that they are named after.
type Constants struct {
	// A score is Z, and these weights on Margin, on Noise, and on the share of which
	// Noise is the logarithm. They count as far as the codes have Structure. With
	// FewRivals rivals, they are halved.
	MarginWeight, NoiseWeight, ShareWeight, FewRivals float64
	// Where near copies are common, a fit as close as theirs is seldom a stranger's.
	// CopyWeight is the further weight on the part of Z that lies beyond CopyZ.
	CopyWeight float64

	// Before any trial, the tail's threshold is PriorZ, and PerSmoothness more for
	// each unit of smoothness. That prior is worth PriorTrials trials.
	PriorZ, PerSmoothness, PriorTrials float64

	// The tail's scale adds up three signs of how far strangers' scores vary. The first is
	// the trials' mean excess over their upper quartile. With FewTrials trials, the sum is halved.
	PerExcess, PerWidth, PerStructure, FewTrials float64
	// PriorScale is the scale before any trial. With FewGroups groups, half of it is left.
	PriorScale, FewGroups float64
	// Shape is Weibull's: above 1, the tail falls faster than an exponential one.
	Shape float64

	// SpreadOdds is the logarithm of the prior odds that codes correlate more widely
	// than fair coins do. It gains FewOdds over the number of groups.
	SpreadOdds, FewOdds, PerBalanced float64
}

// Fitted returns the constants in use. bench/verdict/fit prints them.
func Fitted() Constants {
	return Constants{
		MarginWeight:  0.238,
		NoiseWeight:   0.351,
		ShareWeight:   1.63,
		FewRivals:     3.91,
		CopyWeight:    0.866,
		PriorZ:        0.627,
		PerSmoothness: 0.726,
		PriorTrials:   2.88,
		PerExcess:     0.249,
		PerWidth:      0.33,
		PerStructure:  0.168,
		FewTrials:     3.97,
		PriorScale:    0.0719,
		FewGroups:     38.1,
		Shape:         1.09,
		SpreadOdds:    -2.39,
		FewOdds:       0.977,
		PerBalanced:   0.983,
	}
}
