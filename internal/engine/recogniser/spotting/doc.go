// Package spotting finds taught words in endless audio or events.
//
// Both kinds of stream go through three stages. A cheap scan, which needs no
// knowledge of where words start, proposes spans. Each span is then judged on
// its own, as a clip would be. Last, candidates that overlap compete, so that
// an utterance gives one detection.
//
// For audio, a word's examples are aligned and averaged into a template of
// phones.Vector states, and the scan follows the best chain through them. For
// events, the scan is Wills's coincidence of decaying currents, kept as votes
// for the moment at which they meet, and words.Vocabulary is the judge.
//
// A Spotter reads no clock and works frame by frame or event by event, so its
// detections do not depend on how the input is chunked or paced. Its memory
// follows the vocabulary, not the length of the stream.
package spotting
