// Package spiking is Seb Wills's network for Hopfield and Brody's "mus
// silicium" competition (2000), which recognises a word by synchrony.
//
// Each event starts twenty currents in area A that decay at different rates.
// A taught example is a column of area W: for each event channel an alpha
// cell, driven by the current that the example would bring to the coincidence
// current at the coincidence time, and a beta cell that follows it. When the
// word is heard, at any tempo, the currents meet, the alpha cells fire at one
// rate, their lateral connections pull them into step, and the volleys make
// the column's gamma cell fire.
//
// Wills's currents can encode no word longer than 0.8 s. Here each column has
// a clock of its own on which its example has a standard length, so that a
// gesture of a minute is heard as well, and as cheaply, as a syllable. Times
// in this package's API are the caller's, in seconds.
//
// Columns are not connected to each other, and a result depends only on the
// events, the columns and the seed.
package spiking
