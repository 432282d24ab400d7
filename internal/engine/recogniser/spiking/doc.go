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
//
// # Wiring
//
// The slowest current from an example's first event meets the fastest from its
// last at the coincidence time and the coincidence current. Each alpha cell is
// wired to the current of its channel that passes nearest to that point. The
// currents meet higher up for a fast word, and lower down for a slow one. Ten
// examples of 40 channels make Wills's 800 cells.
//
// Every alpha cell takes quick excitation E from the column's alpha cells, and
// slow inhibition I from its beta cells. The gamma cell takes both too, so only
// a volley raises its potential. A match's start, end and tempo come from a
// straight line through the taught and the heard times of the events.
//
// # Constants
//
// Wills gives no values. These were tuned on random words and on takes 30 to 49
// of the Free Spoken Digit Dataset, which the benchmark does not test on. Times
// are on a column's clock, and inputs are in units of the potential at which an
// alpha cell fires.
//
//   - The front end has 13 bands from 100 Hz to 3.7 kHz, in decibels down to 63
//     under the loudest. Each loses 0.7 of their mean and is smoothed (σ is 37 ms
//     for a word of 0.5 s). Onset and offset are 10 dB under its peak.
//   - Area A has 20 straight ramps from 1 to 0 that last 300 to 1,100 ms. The
//     coincidence current is 0.475.
//   - Alpha and beta cells are leaky integrate-and-fire, with τ 20 ms, threshold 1,
//     reset 0 and a refractory time of 2 ms. Alpha cells start at random and have
//     noise of SD 0.04.
//   - Alpha's input is 0.85 + 2 × current + 11 E − 57 I.
//   - Beta's input is 22 at its partner's spike, and falls to 0 in 3 ms.
//   - E is the alpha cells' mean spike rate in 1/ms, through a 3 ms exponential of
//     unit area. I is the beta cells', through a 10.5 ms alpha function of unit area.
//   - Gamma has τ 7.3 ms and the input 12 E − 29 I.
//   - A step is 1 ms.
package spiking
