// Package speech is the aligner's front end for audio.
//
// Every 20 ms becomes a frame with two views. Package encoder describes it as
// speech, and its spectrum above the background describes it as a signal, such
// as a bell (stream.go, foreground.go, detail.go). An example is cut out of its
// recording, and keeps the view that suits it (example.go, endpoint.go).
//
// The program training/verdict fits the verdict, and tuning.go has the other tuned numbers.
package speech
