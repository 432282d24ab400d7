// Package speech recognises taught words in audio. A clip is heard as a stream whose end is known.
//
//  1. Describe. Every 20 ms becomes a frame, by package encoder for speech and by
//     its spectrum for other sounds (frame.go, foreground.go, detail.go).
//  2. Learn. A word's examples are cut out of their recordings, aligned and
//     averaged into a template (endpoint.go, average.go).
//  3. Search. Dynamic time warping follows every template from every start, and
//     adds up how much better it fits than a filler for any other sound. Where
//     paths overlap, the one with the most evidence wins (align.go, search.go),
//     or the best in a run-off if that is a close call (runoff.go).
//  4. Judge. Three logistic regressions ask whether the winner is closer than chance speech or
//     an untaught word would be, and whether every stretch of it is as close as the rest
//     (measures.go, verdict.go).
//
// The same warping decodes an utterance against phrases (decode.go). The program
// training/verdict fits the regressions, and tuning.go has the other tuned numbers.
package speech
