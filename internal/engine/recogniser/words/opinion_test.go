package words

import (
	"maps"
	"testing"
)

func TestASecondOpinionDecidesOnlyACloseCall(t *testing.T) {
	h, err := teachHome(t).hear(t.Context(), FromSamples(sample(t, "question")), func(*entry) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	plain := map[string]float64{"music": 0.5, "lights": 0.5 - 2*closeShares}
	shares := maps.Clone(plain)
	if winner := h.elect(shares); winner != "music" || !maps.Equal(shares, plain) || len(h.opinions) > 0 {
		t.Errorf("a plain lead gave %q, shares %v and opinions %v", winner, shares, h.opinions)
	}
	shares["lights"] = 0.5 - closeShares/2
	if winner := h.elect(shares); winner != "lights" {
		t.Errorf("a close call gave %q, shares %v and opinions %v", winner, shares, h.opinions)
	}
}
