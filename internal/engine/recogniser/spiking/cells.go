package spiking

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/engram/engram/internal/engine/simd"
)

// Alpha and beta cells. Times are milliseconds on a column's clock, and inputs
// are in units of the potential at which a cell fires.
const (
	stepTime       = 1.0
	membraneTime   = 20.0
	refractoryTime = 2.0
	noiseDeviation = 0.04 // of an alpha cell's potential

	alphaBias   = 0.85 // an alpha cell's input with no current from area A
	alphaDrive  = 2.0  // what a fresh current adds to it
	betaKick    = 22.0 // a beta cell's input when its partner fires
	betaKickEnd = 3.0  // by when that has decayed

	excitationTime    = 3.0  // of the exponential current from an alpha spike
	inhibitionTime    = 10.5 // of the alpha-function current from a beta spike
	lateralExcitation = 11.0
	lateralInhibition = 57.0
)

// The gamma cell. Its weights put its potential on the scale of scores: a
// column in step brings it to between 0.6 and 0.8, and one out of step to about 0.2.
const (
	gammaTime       = 7.3
	gammaExcitation = 12.0
	gammaInhibition = 29.0

	// Gamma is deaf while the mean current is above this, because currents that
	// have just started are alike whatever the word. Those of a word meet lower
	// down unless it is heard at over 2.6 times the tempo.
	freshestCurrent = 0.8
)

// cells is the state of a column while it hears an episode.
type cells struct {
	alpha, beta simd.Neurons
	present     uint64  // a bit for each of the column's rows
	share       float32 // of the column that one cell is
	lateral     float32 // 1, or 0 if the lateral connections are cut

	// Every cell reaches every alpha cell and gamma with one weight, so the
	// column has one current of each kind. Each integrates to 1 over a full volley.
	excitation, inhibitionRise, inhibition float32

	alphas, betas uint64  // a bit for each cell that fired in the last step
	gamma         float32 // free potential: it is not reset

	noise  *noise
	random rand.PCG
}

// noise is a pool of perturbations of an alpha cell's potential. Each step takes
// a run of it from a random place, which is far cheaper than drawing afresh.
type noise [noisePlaces + Rows]float32

const noisePlaces = 1 << 11

var noNoise [Rows]float32

func newNoise(seed uint64) *noise {
	random := rand.New(rand.NewPCG(seed, 0))
	perStep := noiseDeviation * math.Sqrt(2*stepTime/membraneTime)
	var pool noise
	for i := range pool {
		pool[i] = float32(perStep * random.NormFloat64())
	}
	return &pool
}

// reset puts the cells of a column at rest.
func (s *cells) reset(c *column, o Options, pool *noise) {
	kind := simd.Neurons{Leak: stepTime / membraneTime, Refractory: refractoryTime / stepTime}
	*s = cells{alpha: kind, beta: kind, present: 1<<len(c.rows) - 1, share: 1 / float32(len(c.rows)), noise: pool}
	if !o.CutLateral {
		s.lateral = 1
	}
	s.random.Seed(o.Seed, 1)
	for i, r := range c.rows {
		s.alpha.Potential[i] = float32(s.random.Uint64()>>40) / (1 << 24)
		s.alpha.Decay[i] = float32(alphaDrive * stepTime / decayTime(r.rate))
		s.beta.Decay[i] = betaKick * stepTime / betaKickEnd
	}
}

// trigger restarts the current that drives a row's alpha cell.
func (s *cells) trigger(row int) { s.alpha.Current[row] = alphaDrive }

// step advances the column by stepTime.
func (s *cells) step() {
	common := alphaBias + s.lateral*(lateralExcitation*s.excitation-lateralInhibition*s.inhibition)
	perturbations := (*[Rows]float32)(s.noise[s.random.Uint64()%noisePlaces:])
	s.alphas = s.alpha.Step(common, perturbations) & s.present
	s.betas = s.beta.Step(0, &noNoise)
	for rest := s.alphas; rest != 0; rest &= rest - 1 {
		s.beta.Current[bits.TrailingZeros64(rest)] = betaKick
	}

	s.excitation = relax(s.excitation, s.volley(s.alphas), stepTime/excitationTime)
	s.inhibitionRise = relax(s.inhibitionRise, s.volley(s.betas), stepTime/inhibitionTime)
	s.inhibition = relax(s.inhibition, s.inhibitionRise, stepTime/inhibitionTime)
	input := gammaExcitation*s.excitation - gammaInhibition*s.inhibition
	if input > 0 && s.fresh() {
		input = 0
	}
	s.gamma = relax(s.gamma, input, stepTime/gammaTime)
}

// fresh reports whether the currents that flow are, on average, above freshestCurrent.
func (s *cells) fresh() bool {
	var excess float32
	for _, current := range &s.alpha.Current {
		if current > 0 {
			excess += current - freshestCurrent*alphaDrive
		}
	}
	return excess > 0
}

// volley returns the rate, per cell and millisecond, of the spikes in one step.
// The tiny floor keeps decaying currents clear of denormals, which are slow.
func (s *cells) volley(fired uint64) float32 {
	return float32(bits.OnesCount64(fired))*s.share/stepTime + 1e-20
}

// relax moves x the given part of the way to target.
func relax(x, target, part float32) float32 { return x + part*(target-x) }
