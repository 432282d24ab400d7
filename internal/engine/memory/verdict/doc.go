// Package verdict estimates the chance that a stranger would fit a stored code
// as well as a probe does. A stranger is another thing of the kind that is
// stored. The package works on plain values, and never reads all the codes.
//
// # The model
//
// A [Sketch] samples the distinct patterns, so repeats change nothing. Codes
// that are near copies of each other count as one thing, and the sample keeps
// one of them.
//
// A probe gets a score against its best code. The score starts from their
// correlation, and falls if the probe also resembles the best code's rivals in
// a way that noise does not explain: see [Comparison].
//
// Each sampled code is a stranger to the others, so trying them in turn shows
// the scores that strangers get. Above the upper quartile of those trials, the
// chance falls about exponentially with the score (peaks over a threshold). A few
// trials prove little, so the [Tail] starts from a cautious prior.
//
// Some codes are made at random, or made to lie apart. The chance of random
// signs is exact for those, and a floor for all others. The tail counts as far
// as the sample makes it likely that the codes are not of that sort.
//
// # Groups
//
// Codes may be labelled with groups, such as the photographs of one person. A
// code is then tried only against other groups. A new member of a group is not
// a noisy copy of an old one, so its score is its correlation alone.
//
// # Conventions
//
// A correlation here is Pearson's, over the positions that the probe knows. Two
// sparse codes thus gain nothing by the bits that both lack, and a code with no
// contrast correlates with nothing. A distance is 1 − correlation.
package verdict
