package survey

import (
	"context"
	"slices"
	"time"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Plan says which trials a simulation makes. Every field may be left out.
type Plan struct {
	// Noise is flip unless it is given.
	Noise Noise
	// Levels run from no noise to more than most networks bear, unless they are given.
	Levels []float64
	// Trials at each level are 100 unless they are given.
	Trials *int
	Seed   int64
}

const defaultTrials = 100

// Level sums up the trials at one level of noise.
type Level struct {
	Level  float64 `json:"level"`
	Trials int     `json:"trials"`
	// Recalled is the share of the trials whose match was the code sent.
	Recalled float64 `json:"recalled"`
	// Outcomes counts the trials, for each outcome that occurred.
	Outcomes map[memory.Outcome]int `json:"outcomes"`
	// Iterations is nil if no trial iterated.
	Iterations *Iterations `json:"iterations"`
}

// Iterations sums up the iteration counts of the trials that iterated.
type Iterations struct {
	Min    int     `json:"min"`
	Median int     `json:"median"`
	Mean   float64 `json:"mean"`
	Max    int     `json:"max"`
}

// Simulation sends stored codes through noise and recalls them. The codes take
// turns, in a seeded order. A trial has the same code and the same random
// numbers at every level and under every model, so curves can be compared.
type Simulation struct {
	recaller *memory.Recaller
	noise    Noise
	levels   []float64
	trials   int
	seed     uint64
}

// NewSimulation checks a plan and fills in its defaults. It runs no trial.
func NewSimulation(recaller *memory.Recaller, plan Plan) (*Simulation, error) {
	s := &Simulation{
		recaller: recaller,
		noise:    plan.Noise,
		levels:   plan.Levels,
		trials:   defaultTrials,
		seed:     uint64(plan.Seed),
	}
	if s.noise == "" {
		s.noise = Flip
	}
	if s.levels == nil {
		s.levels = s.noise.defaultLevels()
	}
	if plan.Trials != nil {
		s.trials = *plan.Trials
	}
	return s, s.check()
}

func (s *Simulation) check() error {
	highest := s.noise.highestLevel()
	switch {
	case highest == 0:
		return fault.Invalidf("noise: must be one of %q, not %.40q", []Noise{Flip, Erase, Gaussian}, s.noise)
	case s.noise == Gaussian && !measure.For(s.recaller.Codes().Shape()).Weighted:
		return fault.Invalidf("noise: gaussian gives confidences, which this network's measure does not take")
	case len(s.levels) == 0 || len(s.levels) > limits.SimulationLevels:
		return fault.Invalidf("levels: must be 1 to %d numbers, not %d", limits.SimulationLevels, len(s.levels))
	case slices.Min(s.levels) < 0 || slices.Max(s.levels) > highest:
		return fault.Invalidf("levels: of %s noise must be from 0 to %v", s.noise, highest)
	case s.trials < 1 || s.trials > limits.SimulationTrials:
		return fault.Invalidf("trials: must be from 1 to %d, not %d", limits.SimulationTrials, s.trials)
	case s.recaller.Codes().Len() == 0:
		return fault.Invalidf("there is no code to send: the network is empty, or the filter passes none")
	case s.Cost() > limits.SimulationTime:
		return fault.New(fault.TooLarge, "trials: would take about %v, which is past the limit of %v",
			s.Cost().Round(time.Minute), limits.SimulationTime)
	}
	return fault.At(s.recaller.CheckCount(s.trials*len(s.levels)), "trials")
}

// Cost is a rough guess at the time that Run takes on one core.
func (s *Simulation) Cost() time.Duration {
	codes := s.recaller.Codes()
	probes := s.trials * len(s.levels)
	haveValues := s.noise == Gaussian || codes.Shape().Kind == pattern.Analogue
	noising := time.Duration(probes*codes.Shape().Length) * timePerNoisyPosition
	sampling := time.Duration(codes.Len()) * timePerStoredCode
	return s.recaller.Cost(probes, haveValues) + noising + sampling
}

// Run calls report as each level is finished, and stops at its first error.
func (s *Simulation) Run(ctx context.Context, report func(Level) error) error {
	if err := reserve(ctx, s.trials, min(s.trials, s.recaller.GroupSize()), s.recaller.Codes().Shape()); err != nil {
		return err
	}
	ids, err := sample(ctx, s.recaller.Codes(), s.trials, s.seed)
	if err != nil {
		return err
	}
	for _, noise := range s.levels {
		level, err := s.runLevel(ctx, ids, noise)
		if err != nil {
			return err
		}
		if err := report(level); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulation) runLevel(ctx context.Context, ids []string, noise float64) (Level, error) {
	level := Level{Level: noise, Trials: s.trials, Outcomes: map[memory.Outcome]int{}}
	recalled := 0
	var iterations []int
	for first := 0; first < s.trials; first += s.recaller.GroupSize() {
		end := min(first+s.recaller.GroupSize(), s.trials)
		sent, probes := s.noisyProbes(ids, noise, first, end)
		if lost := end - first - len(probes); lost > 0 {
			level.Outcomes[memory.NoMatch] += lost
		}
		results, err := s.recaller.Recall(ctx, probes)
		if err != nil {
			return level, err
		}
		for i, result := range results {
			level.Outcomes[result.Outcome]++
			if match, ok := result.Match(); ok && match.ID == sent[i] {
				recalled++
			}
			if result.Iterations > 0 {
				iterations = append(iterations, result.Iterations)
			}
		}
	}
	level.Recalled = float64(recalled) / float64(s.trials)
	level.Iterations = summariseIterations(iterations)
	return level, nil
}

// noisyProbes returns the probes of the trials from first up to end, and the ids
// of their codes. It leaves out any trial whose code the noise wipes out.
func (s *Simulation) noisyProbes(ids []string, noise float64, first, end int) (sent []string, probes []pattern.Probe) {
	codes := s.recaller.Codes()
	for trial := first; trial < end; trial++ {
		code, _ := codes.Get(ids[trial%len(ids)])
		rng := newRandom(s.seed, uint64(trial))
		probe, ok := s.noise.damage(asProbe(code), codes.Shape().Length, noise, rng)
		if ok {
			sent = append(sent, code.ID)
			probes = append(probes, probe)
		}
	}
	return sent, probes
}

func summariseIterations(counts []int) *Iterations {
	if len(counts) == 0 {
		return nil
	}
	slices.Sort(counts)
	total := 0
	for _, count := range counts {
		total += count
	}
	return &Iterations{
		Min:    counts[0],
		Median: counts[len(counts)/2],
		Mean:   float64(total) / float64(len(counts)),
		Max:    counts[len(counts)-1],
	}
}
