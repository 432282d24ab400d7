package harness

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Pinned returns a command that may use only the first cores cores, or all if that is 0.
func Pinned(ctx context.Context, cores int, program string, args ...string) *exec.Cmd {
	if cores == 0 {
		return exec.CommandContext(ctx, program, args...)
	}
	return exec.CommandContext(ctx, "taskset",
		slices.Concat([]string{"-c", fmt.Sprintf("0-%d", cores-1), program}, args)...)
}

// Python returns a command that runs a peer's script, named from bench/, on so
// many cores. The interpreter is $ENGRAM_BENCH_PYTHON, or the one that
// bench/run installs.
func Python(ctx context.Context, cores int, script string, args ...string) *exec.Cmd {
	python := cmp.Or(os.Getenv("ENGRAM_BENCH_PYTHON"), filepath.Join(Root(), "bench", ".peers", "bin", "python"))
	cmd := Pinned(ctx, cores, python, append([]string{"-B", filepath.Join(Root(), "bench", script)}, args...)...)
	cmd.Stderr = os.Stderr
	// An inherited choice of BLAS kernel could handicap the peer.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_")
	})
	if cores > 0 {
		threadCounts := []string{"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"}
		for _, threads := range threadCounts {
			cmd.Env = append(cmd.Env, threads+"="+strconv.Itoa(cores))
		}
	}
	return cmd
}
