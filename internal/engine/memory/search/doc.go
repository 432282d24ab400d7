// Package search is the matched-filter bank at work: it finds the codes that fit a
// probe best, and the codes that lie near each other.
//
// A search is exact. It gives the hits that scoring every code would, by score and
// then by id, whichever methods, kernels or cores did the work.
//
// # The way of a probe
//
//  1. [Search] divides the probes into groups, each for one core (search.go).
//  2. If recent searches ended near a code, a group first tries a guessed floor, under
//     which an index is quick. Those that find too few go again without (guess.go).
//  3. A few probes wait their turn at the bank, and share a pass with others that
//     were waiting (queue.go).
//  4. A pass takes its probes to each segment together, so that the codes are read from
//     memory once (pass.go).
//  5. At each segment the planner gives every probe the cheapest of its measure's
//     methods, by one table of costs (planner.go, costs.go). It also notes what an
//     index would have saved. One that would pay is built in the background.
package search
