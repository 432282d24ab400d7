// Package memory recalls stored codes from noisy probes with the networks of
// Selviah, Midwinter, Rivers and Lung, "Correlating matched-filter model for
// analysis and optimisation of neural networks" (IEE Proceedings F, 1989), and
// their successors. Equations, figures and sections are cited from that paper.
//
// A pass through any model is the paper's Figure 2: correlate the state with
// each code, add the codes up by those overlaps, and apply a threshold. The
// N×N matrix is never built. N is the length of a code and M their number.
//
// Whatever the model does, a result's candidates are the bank's exact best.
// Results do not depend on the order in which codes were stored.
//
// A neuron's input is the matrix times the state, over N for the Hopfield net.
// Under a hard threshold, one whose input is exactly 0 keeps its sign. A net has
// settled when an iteration changes nothing by more than a millionth of the
// state's peak, and the gain has arrived. That iteration counts. With a linear
// threshold, only the direction must settle. A state stands for a binary code if
// it has its signs, and for an analogue one if they correlate by 0.999.
package memory
