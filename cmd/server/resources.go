package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"time"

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

// claimMemory fits the Go runtime to the container or the machine. A limit
// of 0 is the memory that there is, and a budget of 0 follows the limit.
func claimMemory(limit, budget int64, logger *slog.Logger) (memoryPlan, error) {
	if limit == 0 {
		available, err := availableMemory(memlimit.FromCgroup, logger)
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
func availableMemory(fromCgroup memlimit.Provider, logger *slog.Logger) (int64, error) {
	machine, err := memlimit.FromSystem()
	if err != nil {
		return 0, fmt.Errorf("finding the machine's memory: %w; set --memory-limit", err)
	}
	container, err := fromCgroup()
	switch {
	case err == nil:
		return int64(min(machine, container)), nil
	case !errors.Is(err, memlimit.ErrNoLimit) && !errors.Is(err, memlimit.ErrNoCgroup) &&
		!errors.Is(err, memlimit.ErrCgroupsNotSupported):
		logger.Warn("cannot read the container's memory limit, so the machine's memory is taken; set --memory-limit",
			"error", err, "memory_limit", machine)
	}
	return int64(machine), nil
}

// followCores keeps the process to the cores that its container allows, until ctx ends.
// The environment variable GOMAXPROCS fixes their number instead.
func followCores(ctx context.Context, logger *slog.Logger) {
	const interval = 5 * time.Second
	// With every P busy Go polls the network only each 10 ms. One P more than
	// big jobs use keeps small requests quick beside them.
	runtime.GOMAXPROCS(parallel.Cores() + 1)
	if os.Getenv("GOMAXPROCS") != "" {
		return
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		// Once GOMAXPROCS has been set, the runtime reads the limit only when it is asked to.
		runtime.SetDefaultGOMAXPROCS()
		cores := runtime.GOMAXPROCS(0)
		runtime.GOMAXPROCS(cores + 1)
		if cores = min(cores, parallel.MaxCores()); cores != parallel.Cores() {
			parallel.SetCores(cores)
			logger.Info("the CPU limit has changed", "cores", cores)
		}
	}
}
