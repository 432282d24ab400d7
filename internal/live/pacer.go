package live

import (
	"time"

	"github.com/engram/engram/internal/engine/parallel"
)

// Work adds to a stream's debt, and waitPerWork of waiting pays off one unit of work.
// A stream whose debt passes greedyAfter has to take turns.
const (
	greedyAfter = 20 * time.Millisecond
	waitPerWork = 4
)

// pacer keeps replayed recordings from crowding out everything else. A live stream spends
// most of its time waiting for input, and runs at once. Streams that never wait take
// turns with each other, and there is one turn fewer than there are cores.
//
// Merely yielding would not do: while every core has work, Go looks at the
// network only every 10 ms.
type pacer struct {
	turns   *parallel.Semaphore
	holding bool
	debt    time.Duration
	since   time.Time // the last call of beginWork or endWork
}

// newPacer returns the pacer of work that comes all at once, and is expected to take so long.
func newPacer(turns *parallel.Semaphore, expected time.Duration) pacer {
	return pacer{turns: turns, debt: expected, since: time.Now()}
}

// beginWork ends a wait. A stream that is in debt first waits for a turn.
func (p *pacer) beginWork() {
	p.debt = max(0, p.debt-p.lap()/waitPerWork)
	if p.debt > greedyAfter {
		p.turns.Slots() <- struct{}{}
		p.holding = true
	}
}

// endWork ends a spell of work. No turn is held while the client is waited for.
func (p *pacer) endWork() {
	p.debt = min(2*greedyAfter, p.debt+p.lap())
	if p.holding {
		p.turns.Release()
		p.holding = false
	}
}

func (p *pacer) lap() time.Duration {
	previous := p.since
	p.since = time.Now()
	return p.since.Sub(previous)
}
