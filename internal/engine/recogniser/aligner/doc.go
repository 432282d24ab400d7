// Package aligner recognises taught words in frames, whichever front end made
// them. A clip is heard as a stream whose end is known.
//
//  1. Learn. A word's examples are aligned and averaged into a template (average.go).
//  2. Search. Dynamic time warping follows every template from every start, and
//     adds up how much better it fits than a filler for any other input. Where
//     paths overlap, the one with the most evidence leads (align.go, search.go).
//  3. Run-off. The words that come close to the leader are compared with the
//     utterance again, example by example (runoff.go, distance.go).
//  4. Judge. Logistic regressions ask whether the winner is closer than the
//     background or an untaught word would be (measures.go, verdict.go).
//
// The same warping decodes an utterance against phrases (decode.go).
//
// A front end supplies the frames, and a [Tuning] that holds its costs and its fitted verdict.
package aligner
