// Package sensor has the aligner's front ends for events and for samples.
//
// Both gather their input into bins of one step, filter the bins into features,
// and turn the features into a vector of length 1:
//
//	events  → bins → the current that each channel's events start   (events.go)
//	samples → bins → each channel's slope, roughness, swing and level (samples.go)
//	features → frame                                                  (frontend.go)
//
// Nothing is known of a sensor beforehand. [Calibrate] takes the step, the scale of
// each feature and the level of a pause from the examples (calibrate.go). Before that,
// each example is cut out of its clip in a way that needs none of those (trim.go).
//
// The program training/sensors fits the verdicts, and tuning.go has the other tuned numbers.
package sensor
