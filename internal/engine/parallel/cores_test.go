package parallel

import "testing"

func TestASemaphoreFollowsTheCores(t *testing.T) {
	defer func(most, now int) {
		maxCores = most
		SetCores(now)
	}(maxCores, Cores())
	maxCores = 8
	s := NewSemaphore(func(cores int) int { return 2 * cores })
	held := 0
	for _, step := range []struct{ cores, release, wantHeld int }{
		{2, 0, 4}, {5, 0, 10}, {1, 3, 7}, {1, 7, 2}, {100, 0, 16},
	} {
		SetCores(step.cores)
		for range step.release {
			s.Release()
			held--
		}
		for full := false; !full; {
			select {
			case s.Slots() <- struct{}{}:
				held++
			default:
				full = true
			}
		}
		if held != step.wantHeld {
			t.Fatalf("%+v: %d are held", step, held)
		}
	}
}
