package limits

import "time"

// Recalls and their answers.
const (
	BatchValues     = 1 << 25   // numbers in all the probes of a batch
	BatchCandidates = 5_000_000 // that a batch is sure to list
	ShiftedProbes   = 1 << 20   // probes × shifts, in one request
	Spectrum        = 65_536    // codes whose overlaps one trace line lists
)

// Metadata and filters.
const (
	MetadataDepth = 64 // of nested objects and arrays
	FilterKeys    = 64
)

// The dynamics of a recall.
const (
	Iterations = 100_000
	Gain       = 1e6   // also of start_gain
	Beta       = 1e15  // of dense
	Gate       = 2_048 // channels that drive the centre of three_layer
)

// The models that iterate over all the codes: hopfield, projection and dense.
const (
	IteratedCodes  = 1 << 20
	IteratedBits   = 1 << 28 // codes × length, of a binary network
	IteratedValues = 1 << 24 // codes × length, of an analogue network
	Magnitude      = 1e15    // of a pattern's largest value; its inverse is the least

	ProjectionCodes  = 4_096
	ProjectionValues = 1 << 22 // codes × length

	// PassWork bounds probes × the connections that one iteration uses, in a
	// batch or a simulation.
	PassWork = 1 << 37
	// ModelCacheBytes bounds the working copies of codes kept between requests.
	ModelCacheBytes = 256 << 20
)

// Simulations and codebooks.
const (
	SimulationLevels = 100
	SimulationTrials = 100_000 // at one level
	SimulationNoise  = 100     // Gaussian, in units of a code's RMS
	// SimulationTime bounds the estimate of the time that one core would take.
	SimulationTime = 30 * time.Minute
	CodebookBits   = 1 << 28 // count × length
)
