package hypothesis

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// winnersOf takes the strongest claim, drops those that overlap it, and goes on.
func winnersOf(claims []Claim[int]) (winners []int) {
	claims = slices.Clone(claims)
	for len(claims) > 0 {
		best := slices.MaxFunc(claims, func(a, b Claim[int]) int { return int(a.Evidence - b.Evidence) })
		winners = append(winners, best.Detail)
		claims = slices.DeleteFunc(claims, func(c Claim[int]) bool { return c.Overlaps(best.Span) })
	}
	slices.Sort(winners)
	return winners
}

func TestTheStrongestClaimOfEachUtteranceWinsInOrderOfTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var a Arbiter[int]
		var claims []Claim[int]
		for i, evidence := range random.Perm(12) {
			start := float64(2*random.IntN(5)) + 0.2*random.Float64()
			claims = append(claims, Claim[int]{
				Span:     Span{start, start + 1 + 0.5*random.Float64()},
				Evidence: float64(evidence),
				Detail:   i,
			})
			a.Offer(claims[i])
		}
		var got []int
		last := -1.0
		for leader, found := a.Leader(); found; leader, found = a.Leader() {
			if leader.Start < last {
				t.Fatalf("%+v came after %v", leader, last)
			}
			got = append(got, leader.Detail)
			last = leader.End
			a.Settle(leader.Span)
		}
		slices.Sort(got)
		if want := winnersOf(claims); !slices.Equal(got, want) {
			t.Fatalf("of %+v, %v won, want %v", claims, got, want)
		}
	}
}
