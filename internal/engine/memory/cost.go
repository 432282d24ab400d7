package memory

import (
	"slices"
	"time"

	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// checkSize refuses a model that cannot serve so many codes.
func (r *Recaller) checkSize() error {
	codes := r.codes.Len()
	shape := r.codes.Shape()
	most := limits.IteratedBits / shape.Length
	if shape.Kind == pattern.Analogue {
		most = limits.IteratedValues / shape.Length
	}
	switch r.Model() {
	case ThreeLayer:
		if r.channels > limits.Gate {
			return fault.Invalidf("dynamics.gate: 0 gives every code a label, which serves at most %d codes, "+
				"and there are %d; set a gate or a filter", limits.Gate, codes)
		}
		return nil
	case Projection:
		most = min(most, limits.ProjectionValues/shape.Length, limits.ProjectionCodes)
	case Hopfield, Dense:
	}
	most = min(most, limits.IteratedCodes)
	if codes > most {
		return fault.Invalidf("dynamics.model: %s serves at most %d codes of this length, and there are %d; "+
			"use three_layer or a filter", r.Model(), most, codes)
	}
	return nil
}

// CheckProbe refuses a probe that the model cannot take as its state.
func (r *Recaller) CheckProbe(probe pattern.Probe) error {
	switch shape := r.codes.Shape(); {
	case !measure.For(shape).Weighted && !probe.WeighTheSame():
		return fault.Invalidf("values: the %s measure takes no confidences; send bits, with ? where one is unknown", shape.Measure)
	case r.Model() == ThreeLayer:
		return nil
	case probe.ID != "":
		return fault.Invalidf("id: only three_layer can leave a code out of its own recall, and the model is %s",
			r.Model())
	case probe.Values == nil:
		return nil
	}
	return checkMagnitude(probe.Values)
}

// checkMagnitude keeps the products that a feedback loop forms within float64.
func checkMagnitude(values []float64) error {
	if size := pattern.Peak(values); size > limits.Magnitude || size < 1/limits.Magnitude {
		return fault.Invalidf("the largest magnitude is %g, and only three_layer takes one outside %g to %g",
			size, 1/limits.Magnitude, limits.Magnitude)
	}
	return nil
}

// CheckCount refuses more probes than the model iterates in reasonable time.
func (r *Recaller) CheckCount(probes int) error {
	if most := limits.ShiftedProbes / r.shiftCount(); r.shiftCount() > 1 && probes > most {
		return fault.New(fault.TooLarge, "at most %d probes can be tried at %d shifts each, not %d",
			most, r.shiftCount(), probes)
	}
	if most := limits.PassWork / max(1, r.connections()); probes > most {
		return fault.New(fault.TooLarge, "%s takes at most %d probes at once on so many codes, not %d",
			r.Model(), most, probes)
	}
	return nil
}

// connections returns the size of the banks that the model iterates.
func (r *Recaller) connections() int {
	if r.Model() == ThreeLayer {
		return r.channels * labelLength(r.channels)
	}
	return r.codes.Len() * r.codes.Shape().Length
}

// GroupSize returns the most probes to pass to Recall at once, so that their
// hits and states take some tens of megabytes at most.
func (r *Recaller) GroupSize() int { return search.GroupSize(r.codes, r.sought()) }

// searchBytes is about the memory that a search for so many hits of each probe takes.
func (r *Recaller) searchBytes(probes []pattern.Probe, hits int) int64 {
	return search.WorkingBytes(r.codes, len(probes), haveValues(probes), r.options.Query(hits))
}

func haveValues(probes []pattern.Probe) bool {
	return slices.ContainsFunc(probes, func(p pattern.Probe) bool { return p.Values != nil })
}

// workingBytes is searchBytes with the states of the nets, and of their results.
func (r *Recaller) workingBytes(probes []pattern.Probe) int64 {
	bytes := r.searchBytes(probes, r.sought()) + int64(len(probes))*r.codes.CodeBytes()
	if r.options.Dynamics == nil {
		return bytes
	}
	const perNeuron, perCode = 64, 48 // in a net, and in the one that a trace measures it with
	length := r.codes.Shape().Length
	net := perNeuron * (length + labelLength(r.channels))
	if r.Model() != ThreeLayer {
		net += perCode * r.codes.Len()
	}
	return bytes + int64(8*length*len(probes)+net*min(len(probes), parallel.Cores()))
}

// LeastCandidates returns how many candidates every result is sure to have.
func (r *Recaller) LeastCandidates() int {
	if r.options.bounded() {
		return 0
	}
	return min(r.listed(), r.codes.Len())
}

// SharesScans reports whether the cost of so many probes is that of a scan,
// which the bank queues and shares among the recalls that wait for it.
func (r *Recaller) SharesScans(probes int) bool {
	return r.options.Dynamics == nil && search.SharesScans(r.codes, probes*r.shiftCount())
}

// Cost is a rough guess at the time that one core takes over so many probes,
// which have values or are plain bits.
func (r *Recaller) Cost(probes int, haveValues bool) time.Duration {
	const (
		perProbe     = 2_000.0 // all in nanoseconds
		perCandidate = 150.0
		perBit       = 0.002
		perValue     = 0.03
		perNeuron    = 15.0
	)
	codes := float64(r.codes.Len())
	length := float64(r.codes.Shape().Length)
	each := perProbe + perCandidate*float64(max(min(r.listed(), r.codes.Len()), r.channels)) + perBit*codes*length
	if haveValues {
		each += perValue * codes * length
	}
	each *= float64(r.shiftCount())
	once := 0.0
	if d := r.options.Dynamics; d != nil {
		neurons := length
		perConnection := 0.1
		if d.model() == ThreeLayer {
			neurons = float64(labelLength(r.channels))
		}
		if d.update() == Asynchronous {
			perConnection = 2
		}
		each += d.likelyIterations() * (perNeuron*neurons + perConnection*float64(r.connections()))
		if d.model() == Projection {
			once = codes * length * min(codes, length)
		}
	}
	return time.Duration(min(once+float64(probes)*each, float64(1000*time.Hour)))
}

// likelyIterations counts on the worst where the caller has set how fast the
// net moves, since it may then crawl.
func (d Dynamics) likelyIterations() float64 {
	most := given(d.MaxIterations, defaultMaxIterations)
	switch {
	case d.Gain != nil || d.AnnealRate != nil:
		return float64(most)
	case d.threshold() == Hard || d.model() == Dense:
		return float64(min(most, 10))
	}
	return float64(min(most, 100))
}
