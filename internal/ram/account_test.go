package ram

import (
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/engram/engram/internal/fault"
)

func TestARefusalSaysWhetherToTryAgain(t *testing.T) {
	account := NewAccount(160 << 20)
	account.CountStored(func() int64 { return 50 << 20 })
	first, second := account.NewHold(), account.NewHold()
	if err := first.Grow(98 << 20); fault.KindOf(err) != fault.TooLarge {
		t.Errorf("past what the store and the headroom leave: %v", err)
	}
	if err := first.Grow(97 << 20); err != nil {
		t.Fatal(err)
	}
	if err := second.Grow(4 << 20); fault.KindOf(err) != fault.Overloaded {
		t.Errorf("beside a hold that has it all: %v", err)
	}
	first.Release()
	if err := second.Grow(1 << 20); err != nil {
		t.Errorf("after its release: %v", err)
	}
}

func TestALoneRequestIsNeverToldToTryAgain(t *testing.T) {
	for _, step := range []int64{1 << 10, 12 << 10, 3 << 20} {
		account := NewAccount(160 << 20)
		account.CountStored(func() int64 { return 50 << 20 })
		connections, request := account.NewHold(), account.NewHold()
		err := errors.Join(connections.Grow(1<<20), request.Grow(40<<20))
		ctx, release := Temporary(NewContext(t.Context(), request))
		for err == nil {
			err = Reserve(ctx, step)
		}
		if fault.KindOf(err) != fault.TooLarge {
			t.Errorf("in steps of %d: %v", step, err)
		}
		release()
	}
}

func TestWorkOfOneSizeLeavesRoomForSmallerWork(t *testing.T) {
	for _, stored := range []int64{0, 100 << 20, 1 << 30} {
		account := NewAccount(256 << 20)
		account.CountStored(func() int64 { return stored })
		for _, size := range []int64{8 << 20, 1 << 20, 128 << 10} {
			for account.NewHold().Grow(size) == nil {
				continue
			}
			small := account.NewHold()
			if err := small.Grow(32 << 10); err != nil {
				t.Errorf("with %d stored, after holds of %d: %v", stored, size, err)
			}
			small.Release()
		}
	}
}

func TestADemandHoldsOffBigWorkUntilItIsMet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account := NewAccount(160 << 20)
		request := account.NewHold()
		if err := request.Grow(100 << 20); err != nil {
			t.Fatal(err)
		}
		met := false
		go func() {
			account.NewHold().Demand(t.Context(), 100<<20)
			met = true
		}()
		time.Sleep(time.Second)
		synctest.Wait()
		if met || account.NewHold().Grow(1<<20) == nil || account.NewHold().Grow(32<<10) != nil {
			t.Error("while overdrawn, only small work may go on")
		}
		request.Release()
		time.Sleep(time.Second)
		synctest.Wait()
		if !met {
			t.Error("the demand still waits")
		}
	})
}

func TestCachesMakeWay(t *testing.T) {
	account := NewAccount(160 << 20)
	cache := account.NewHold()
	account.OnShortage(cache.Release)
	for _, hold := range []*Hold{cache, account.NewHold()} {
		if err := hold.Grow(100 << 20); err != nil {
			t.Fatal(err)
		}
	}
	if account.Held() != 100<<20 {
		t.Errorf("%d bytes are held", account.Held())
	}
}

func TestConcurrentHoldsStayWithinTheAccountAndGiveAllBack(t *testing.T) {
	account := NewAccount(64 << 20)
	var requests sync.WaitGroup
	for i := range int64(16) {
		requests.Go(func() {
			hold := account.NewHold()
			part := NewPart(NewContext(t.Context(), hold))
			for j := range int64(1000) {
				if part.Resize((i+j)%13<<20) == nil && account.Held() > account.Capacity() {
					t.Errorf("%d bytes are held", account.Held())
				}
			}
			hold.Release()
			part.Release()
		})
	}
	requests.Wait()
	if account.Held() != 0 {
		t.Errorf("%d bytes are left", account.Held())
	}
}

func TestMemoryThatNoHoldCoversCountsUntilItIsGarbage(t *testing.T) {
	runtime.GC()
	capacity := inUse() + 64<<20
	account := NewAccount(capacity)
	account.heap = &heap{ceiling: capacity, capacity: capacity}
	pinned := make([]byte, 48<<20)
	if err := account.NewHold().Grow(32 << 20); fault.KindOf(err) != fault.Overloaded {
		t.Errorf("beside live memory: %v", err)
	}
	runtime.KeepAlive(pinned)
	if err := account.NewHold().Grow(32 << 20); err != nil {
		t.Errorf("beside garbage: %v", err)
	}
}
