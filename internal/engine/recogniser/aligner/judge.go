package aligner

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// copyLogOdds is the least that the copy of an example gets, however little its verdict trusts so plain a word.
const copyLogOdds = 2

// contenders returns the leader, and then the best claim of each other word that comes close to it.
func (s *search) contenders(leader hypothesis.Claim[ending]) []ending {
	contenders := []ending{leader.Detail}
	if leader.Detail.view != Main {
		return contenders
	}
	least := leader.Detail.evidence - leader.Detail.closeCall()
	for _, c := range s.arbiter.Pending() {
		e := c.Detail
		if e.evidence < least || len(contenders) == mostContenders {
			break
		}
		listed := slices.ContainsFunc(contenders, func(other ending) bool { return other.word == e.word })
		eligible := e.view == Main && e.first >= s.base && e.evidence <= leader.Detail.evidence
		if eligible && !listed && c.Overlaps(leader.Span) {
			contenders = append(contenders, e)
		}
	}
	return contenders
}

// judge holds a run-off among some contenders, the leader first, and gives the verdict on its winner.
func (s *search) judge(contenders []ending) winner {
	e := contenders[0]
	var closeness float64
	var isCopy bool
	var distances [mostContenders]float64
	switch {
	case e.tuning.Details == 0:
		e, distances = nearestWord(contenders, s.frames, s.base)
		if original, found := copied(contenders, s.frames[:max(s.now-s.base, s.whole)], s.base); found {
			e, isCopy = original, true
		}
	case len(contenders) > 1:
		closeness = float64(1 - (e.evidence-contenders[1].evidence)/e.closeCall())
		e = runOff(contenders, s.frames, s.base)
	}
	heard := s.frames[:min(s.now, e.last+holdFrames)-s.base]
	first, last := e.first-s.base, e.last-s.base
	a := alignments{tuning: e.tuning}
	a.add(e.template, heard[first:last], distances[0])
	m := a.measures(company(heard, e.view, first, last), float64(max(s.words, 1)))
	m[Closeness] = closeness
	if distances[0] > 0 {
		m[Alone] = max(0, float64(2-max(s.words, 1)))
		m[Rival] = math.Log(distances[1])
		m[Cohort] = math.Log(distances[2]*distances[3]) / 2
	}
	// The next word is judged as if it had won, with this one as its rival.
	swapped := m
	swapped[Distance], swapped[Rival] = m[Rival], m[Distance]
	w := winner{ending: e, measures: m, logOdds: e.tuning.Verdict.LogOdds(&m), settledAt: s.now}
	w.othersBelow = min(w.logOdds, e.tuning.Verdict.LogOdds(&swapped))
	if isCopy {
		w.logOdds = max(w.logOdds, copyLogOdds)
	}
	w.heard = e.hypothesis(w.logOdds, s.frames, s.base)
	return w
}
