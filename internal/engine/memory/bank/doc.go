// Package bank is the matched-filter bank: it holds a network's codes and
// finds those that correlate best with a probe.
//
// # Guarantees
//
// A search is exact. It gives the hits that scoring every code would, by
// correlation and then by id, whichever kernels, cores or index did the work.
//
// A [Snapshot] never changes. A write builds the next one and publishes it in
// one step, so reads and writes never wait for each other, and a read sees
// whole writes only. Writing one code costs amortised O(N): a code is copied a
// bounded number of times, and a merge never moves more than one segment's worth.
//
// # Layout
//
// A snapshot is a few immutable segments, each sorted by id and free of
// pointers, with masks of the codes that are still live. Every write adds a
// segment; light ones are merged, and one that is a quarter dead is rewritten.
// A segment is scanned a block at a time, by all the probes of a pass: those of
// a batch, or of the searches that were waiting for the bank together.
//
// A block of binary codes is sliced into planes, each one position of every
// code. Carry-save adders sum the planes, a bit for each code in every
// register, and the sums are compared with the worst hit so far in the same
// form. A complete probe needs at most half of the planes. Alone it streams
// them from memory, and many are screened together in the first-level cache. A
// probe with weights is summed with the weights rounded, and the few codes that
// the rounding leaves in doubt are scored exactly.
//
// Analogue codes are kept exactly, in 32 bits where they fit, and again in a
// byte a position. The bytes bound each correlation, and again the few in
// doubt are scored. A [Sweep] reads their squares or magnitudes in the same
// way, for a verdict that the correlation alone does not settle.
//
// Some things are built only when searches need them and the [Budget] allows:
// the postings of each key that a filter names, the rows of binary codes that
// are read one by one, the squares and the magnitudes of analogue ones for
// partial probes and for the verdict, and an index for searches within a small
// distance or for a near best code.
package bank
