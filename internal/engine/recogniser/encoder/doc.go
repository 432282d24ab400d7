// Package encoder describes speech so that one word is alike in any voice and room.
//
// It runs a causal convolutional network, whose weights are embedded, on the
// mel frames of package features. Every 20 ms it gives a [Step]: a vector whose
// direction says what sound of speech was made, and the chance that any was.
// A step is ready 100 ms after its sound, and does not depend on how the
// samples were chunked, on their level or on a DC offset.
//
// The folder training has the program that makes weights.bin, and its model card.
package encoder
