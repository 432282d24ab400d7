package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/ram"
)

// memoryPlan divides the process's memory.
type memoryPlan struct {
	limit   int64        // for the whole process
	budget  int64        // for stored data
	account *ram.Account // for stored data and requests together
}

// claimResources fits the Go runtime to the container or the machine. A limit
// of 0 is the memory that there is, and a budget of 0 follows the limit.
func claimResources(limit, budget int64) (memoryPlan, error) {
	// With every P busy Go polls the network only each 10 ms. One P more than
	// big jobs use keeps small requests quick beside them.
	runtime.GOMAXPROCS(parallel.Cores() + 1)

	if limit == 0 {
		available, err := availableMemory()
		if err != nil {
			return memoryPlan{}, err
		}
		limit = max(available, ram.LeastLimit)
	}
	account := ram.ForProcess(limit)
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	if budget == 0 {
		// Below 512 MiB, half of the limit would leave requests too little.
		budget = min(limit/2, account.Capacity()/3*2)
	}
	return memoryPlan{limit: limit, budget: budget, account: account}, nil
}

// availableMemory returns the container's memory, or else the machine's.
func availableMemory() (int64, error) {
	machine, err := memlimit.FromSystem()
	if err != nil {
		return 0, fmt.Errorf("finding the machine's memory: %w; set --memory-limit", err)
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		return int64(min(machine, container)), nil
	}
	return int64(machine), nil
}
