// Package population estimates the chance that a stranger would fit a stored
// code as well as a probe does. A stranger is another thing of the kind that is
// stored, and that kind is learnt from a sample of the codes.
//
// # The lead
//
// Let a probe correlate by r with its best code, and by s with another code,
// which correlates by g with the best. For a damaged copy of the best code s is
// about r·g, however bad the damage. A stranger resembles the best code's
// neighbours nearly as much as the best, so s is nearer r. The probe's lean
//
//	(s − r·g) / (r − r·g)
//
// towards that code runs from 0 for the first case to 1 for a tie. Its lead is
// the reciprocal of the spread of its leans over the sample. Among fair bits
// that is the matched filter's signal-to-noise ratio.
//
// Each sampled code is a stranger to the others, so trying them in turn shows
// the leads that strangers have. Beyond their median the chance falls as a power
// of the lead, as that of a near neighbour does with its distance.
//
// # Near-duplicates
//
// Two codes are near-duplicates if they are far closer than the bulk of pairs.
// They count as one thing: the sample keeps one, and a lean towards one is no
// sign of a stranger. The trials therefore say nothing of fits that close, for
// which the tail of the pairs' correlations gives a second estimate.
//
// Distances here are 1 − correlation.
package population
