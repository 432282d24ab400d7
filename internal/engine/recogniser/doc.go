// Package recogniser recognises words that were taught from a few examples, in clips and in streams.
//
// An [Utterance] is a clip of audio, events or samples, and an [Example] is one that
// teaches a word. A [Vocabulary] is a set of examples: it recognises and traces
// clips, reviews new examples, and opens a [Spotter] for a stream. Callers need
// not know which input or model they have.
//
// Every input goes the same way: front end, frames, aligner, verdict, phrases.
// Package speech is the front end for audio, package sensor has those for events and
// samples, and package aligner does the rest. Package spiking is Wills's network,
// which stands in for all of that on a clip of audio or events when it is asked for.
//
// Teaching trains nothing. All that is derived from examples is derived when it
// is first needed, and depends only on the examples that a vocabulary holds.
package recogniser
