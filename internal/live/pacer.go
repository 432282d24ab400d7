package live

import "time"

// A stream is greedy once it has worked for greedyAfter more than its waiting
// has paid for, at the rate of waitPerWork to one.
const (
	greedyAfter = 20 * time.Millisecond
	waitPerWork = 4
)

// pacer keeps replays from crowding out everything else. A live stream spends
// its time waiting for input, and runs when it likes. One that never waits must
// take turns with its like, and there is one turn fewer than there are cores.
//
// Merely yielding would not do: while every core has work, Go looks at the
// network only every 10 ms.
type pacer struct {
	turns   chan struct{}
	holding bool
	debt    time.Duration
	since   time.Time // the last call of work or wait
}

// work ends a wait, when it is the stream's turn.
func (p *pacer) work() {
	p.debt = max(0, p.debt-p.lap()/waitPerWork)
	if p.debt > greedyAfter {
		p.turns <- struct{}{}
		p.holding = true
	}
}

// wait ends a spell of work. No turn is held while the client is waited for.
func (p *pacer) wait() {
	p.debt = min(2*greedyAfter, p.debt+p.lap())
	if p.holding {
		<-p.turns
		p.holding = false
	}
}

func (p *pacer) lap() time.Duration {
	previous := p.since
	p.since = time.Now()
	return p.since.Sub(previous)
}
