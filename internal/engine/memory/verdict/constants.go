package verdict

// Constants are the numbers of the model that are fitted to data. They weigh the
// fields of [Comparison] and [Kind] that they are named after.
type Constants struct {
	// A score is Z, and these weights on Margin and Noise for codes that are all
	// structure. With FewRivals rivals, the weights are halved.
	MarginWeight, NoiseWeight, FewRivals float64
	ShareWeight                          float64
	// Where near copies are common, a fit as close as theirs is no stranger's. Its Z beyond CopyZ gains CopyWeight.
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

	// These are logarithms of the prior odds that codes are not fair coins, for
	// each sort of evidence. SpreadOdds gains FewOdds over the number of groups.
	SpreadOdds, FewOdds, PerBalanced, OddityOdds float64
}

// Fitted returns the constants in use. bench/verdict/fit prints them.
func Fitted() Constants {
	return Constants{
		MarginWeight:  0.346,
		NoiseWeight:   0.563,
		FewRivals:     3.43,
		ShareWeight:   0.858,
		CopyWeight:    0.612,
		PriorZ:        0.639,
		PerSmoothness: 0.546,
		PriorTrials:   2.15,
		PerExcess:     0.175,
		PerWidth:      0.445,
		PerStructure:  0.192,
		FewTrials:     2.96,
		PriorScale:    0.117,
		FewGroups:     19.5,
		Shape:         1.09,
		SpreadOdds:    -2.24,
		FewOdds:       0.831,
		PerBalanced:   0.727,
		OddityOdds:    -18.8,
	}
}
