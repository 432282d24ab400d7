// Package recogniser recognises words that were taught from a few examples, in clips and in streams.
//
// An [Utterance] is a clip of audio or of events, and an [Example] is one that
// teaches a word. A [Vocabulary] is a set of examples: it recognises and traces
// clips, reviews new examples, and opens a [Spotter] for a stream. Callers need
// not know which input or model they have.
//
// Behind that interface, package speech hears audio and package coincidence
// hears events. Package spiking is Wills's network, which hears clips of either.
//
// Teaching trains nothing. All that is derived from examples is derived when it
// is first needed, and depends only on the examples that a vocabulary holds.
package recogniser
