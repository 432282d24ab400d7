// Package phones describes sound, every 20 ms, by what is being said more than
// by who says it and in what room.
//
// A small perceptron names the phone in the middle of 200 ms of sound. A
// Vector joins its beliefs with plain cepstra, which still tell apart sounds
// that are not speech. The dot product of two vectors is their similarity.
//
// The perceptron has heard only synthetic, meaningless words. The program in
// train makes those and writes weights.bin and babble.bin. Vectors change with
// the weights, so nothing that is stored may be derived from them.
package phones
