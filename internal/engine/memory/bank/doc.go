// Package bank holds a network's codes. It knows how they are laid out in memory,
// and nothing of how they are compared: package search does that.
//
// # Guarantees
//
// A [Snapshot] never changes. A write builds the next one and publishes it in
// one step, so reads and writes never wait for each other, and a read sees
// whole writes only. Writing one code costs amortised O(N): a code is copied a
// bounded number of times, and a merge never moves more than one segment's worth.
//
// # Layout
//
// A snapshot is a few immutable segments, each sorted by id and free of
// pointers, with the sets of the codes that are still live. Every write adds a
// segment. Light ones are merged, and one that is a quarter dead is rewritten.
//
// Binary codes are kept sliced into planes (package bitslice). Analogue codes are
// kept exactly, in 32 bits where they fit, and again in a byte a position (package quantise).
//
// Some things are [Derived] only when they are needed and the [Budget] allows:
// the postings of each key that a filter names, the rows of binary codes that
// are read one by one, and the indexes of searches.
package bank
