package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

var (
	cores    atomic.Int64
	maxCores = max(runtime.NumCPU(), runtime.GOMAXPROCS(0))
)

func init() { SetCores(runtime.GOMAXPROCS(0)) }

// Cores returns how many cores the process may use now. A container's limit can change it at any time.
func Cores() int { return int(cores.Load()) }

// MaxCores returns the most that Cores can ever be.
func MaxCores() int { return maxCores }

// SetCores changes how many cores are used from now on.
func SetCores(n int) { cores.Store(int64(min(n, maxCores))) }

// Semaphore bounds how many goroutines do something at once, by a number that follows [Cores].
type Semaphore struct {
	size  func(cores int) int
	slots chan struct{} // as many as MaxCores would allow

	mu      sync.Mutex
	blocked int // the slots that are kept full, since there are fewer cores
}

// NewSemaphore returns a semaphore of size(Cores()) slots. The size may not fall as cores are added.
func NewSemaphore(size func(cores int) int) *Semaphore {
	return &Semaphore{size: size, slots: make(chan struct{}, size(maxCores))}
}

// Slots returns the channel on which a send takes a slot. Call it for each send.
func (s *Semaphore) Slots() chan<- struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	surplus := cap(s.slots) - s.size(Cores())
	for ; s.blocked > surplus; s.blocked-- {
		<-s.slots
	}
	for ; s.blocked < surplus; s.blocked++ {
		select {
		case s.slots <- struct{}{}:
		default: // they are in use, and a later call will find them free
			return s.slots
		}
	}
	return s.slots
}

// Release gives back a slot.
func (s *Semaphore) Release() { <-s.slots }
