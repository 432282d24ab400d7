package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/engram/engram/internal/engine/parallel"
)

// memoryShares divides the process's memory. What is left is for decoding,
// scans, merges and garbage.
type memoryShares struct {
	data   int64 // stored things, and uploads on their way to be stored
	bodies int64 // other requests' bodies, which grow severalfold when decoded
}

// claimResources fits the Go runtime to the container or the machine. A budget
// of 0 follows the memory that there is.
func claimResources(budget int64) (memoryShares, error) {
	// With every P busy Go polls the network only each 10 ms. One P more than
	// big jobs use keeps small requests quick beside them.
	runtime.GOMAXPROCS(parallel.Cores() + 1)

	machine, err := memlimit.FromSystem()
	if err != nil {
		return memoryShares{}, fmt.Errorf("finding the machine's memory: %w", err)
	}
	total := int64(machine)
	if container, err := memlimit.FromCgroup(); err == nil {
		total = int64(min(machine, container))
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(total / 10 * 9)
	}
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	if budget == 0 {
		budget = total / 2
	}
	return memoryShares{data: budget, bodies: total / 16}, nil
}
